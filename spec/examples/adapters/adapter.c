/* An adapter in C, around a plain DBSCAN. Put a call to your own in its place. */
#include <stdio.h>
#include <stdlib.h>

static int near(const double *x, int d, int p, int q, double eps) {
    double sum = 0;
    for (int k = 0; k < d; k++) sum += (x[p * d + k] - x[q * d + k]) * (x[p * d + k] - x[q * d + k]);
    return sum <= eps * eps;
}

static void dbscan(const double *x, int n, int d, double eps, int min_pts, int *labels) {
    int *density = calloc(n + 1, sizeof *density), *stack = calloc(n + 1, sizeof *stack);
    for (int p = 0; p < n; p++) {
        labels[p] = -1;
        for (int q = 0; q < n; q++) density[p] += near(x, d, p, q, eps);
    }
    for (int seed = 0; seed < n; seed++) {
        if (labels[seed] != -1 || density[seed] < min_pts) continue;
        int top = 0;
        stack[top++] = labels[seed] = seed;
        while (top) {
            int p = stack[--top];
            for (int q = 0; q < n; q++) {
                if (labels[q] != -1 || !near(x, d, p, q, eps)) continue;
                labels[q] = seed;
                if (density[q] >= min_pts) stack[top++] = q;
            }
        }
    }
    free(density);
    free(stack);
}

int main(void) {
    int id, n, d, min_pts;
    double eps;
    puts("refdbscan ready 1");
    fflush(stdout);
    while (scanf("%d %d %d %lf %d", &id, &n, &d, &eps, &min_pts) == 5) {
        double *x = calloc(n * d + 1, sizeof *x);
        int *labels = calloc(n + 1, sizeof *labels);
        for (int i = 0; i < n * d; i++)
            if (scanf("%lf", &x[i]) != 1) return 1;
        dbscan(x, n, d, eps, min_pts, labels);
        printf("refdbscan %d labels", id);
        for (int p = 0; p < n; p++) printf(" %d", labels[p]);
        puts("");
        fflush(stdout);
        free(x);
        free(labels);
    }
    return 0;
}
