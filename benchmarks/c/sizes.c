/* The twin of `jshmem bench sizes`. Usage: sizes [SCALE]   (1 for shm, 100 for TCP) */
#include "twin.h"

#define ROUNDS 7
#define MAX_BYTES (1L << 26)
#define BYTES_PER_ROUND (1L << 27)
#define MAX_COUNT 100000

static long *remote, *local;

static void put(long n, long words) {
    local[0] = local[words - 1] = words;
    for (long i = 0; i < n; i++) {
        shmem_long_put(remote, local, words, 1);
        shmem_quiet();
    }
}

static void get(long n, long words) {
    for (long i = 0; i < n; i++) shmem_long_get(local, remote, words, 1);
    require(local[0] == words && local[words - 1] == words, "get after put");
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const char *name, void (*loop)(long, long), long bytes, long scale) {
    long n = max(1, min(MAX_COUNT, BYTES_PER_ROUND / bytes) / scale);
    double ns[ROUNDS];
    for (int round = -1; round < ROUNDS; round++) {
        shmem_barrier_all();
        double start = nanos();
        if (shmem_my_pe() == 0) loop(n, bytes / sizeof(long));
        shmem_barrier_all();
        if (round >= 0) ns[round] = (nanos() - start) / n;
    }
    qsort(ns, ROUNDS, sizeof *ns, ascending);
    if (shmem_my_pe() == 0) printf("%s/%ld\t%.1f\tns/op\n", name, bytes, ns[ROUNDS / 2]);
}

int main(int argc, char **argv) {
    shmem_init();
    long scale = argument(argc, argv, 1, 1);
    require(shmem_n_pes() >= 2, "needs two PEs");
    remote = symmetric(MAX_BYTES, 1);
    local = checked(calloc(MAX_BYTES, 1));
    for (long bytes = sizeof(long); bytes <= MAX_BYTES; bytes *= 2) {
        measure("put", put, bytes, scale);
        memset(local, 0, bytes);
        measure("get", get, bytes, scale);
    }
    shmem_finalize();
    return 0;
}
