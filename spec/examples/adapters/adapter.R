# An adapter in R, for the package dbscan, whose noise label is 0.
# R can misread the last digit of a decimal, so it asks for hexadecimal floats.
library(dbscan)
input <- file("stdin", "r")
numbers <- function(lines) as.numeric(unlist(strsplit(lines, " ")))

cat("refdbscan ready 1 hex\n")
flush(stdout())
while (length(header <- numbers(readLines(input, 1))) > 0) {
  points <- matrix(numbers(readLines(input, header[2])), ncol = header[3], byrow = TRUE)
  labels <- dbscan(points, eps = header[4], minPts = header[5])$cluster
  cat("refdbscan", as.integer(header[1]), "labels", labels, "\n")
  flush(stdout())
}
