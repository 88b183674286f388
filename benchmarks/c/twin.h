/* What the C twins share. They need only OpenSHMEM 1.4, so a put with a signal is a put, a fence and an atomic. */
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline double nanos(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static inline void require(int ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "wrong result: %s\n", what);
        shmem_global_exit(1);
    }
}

static inline void *checked(void *memory) {
    require(memory != NULL, "out of memory");
    return memory;
}

/* Open MPI's shmem_calloc clears the memory after its barrier, which would wipe out an early put. */
static inline void *symmetric(size_t count, size_t size) {
    void *memory = checked(shmem_calloc(count, size));
    shmem_barrier_all();
    return memory;
}

static inline long argument(int argc, char **argv, int i, long fallback) {
    long value = i < argc ? atol(argv[i]) : fallback;
    require(value > 0, "arguments must be positive numbers");
    return value;
}

static inline long min(long a, long b) { return a < b ? a : b; }
static inline long max(long a, long b) { return a > b ? a : b; }

static inline void put_signal(double *dest, const double *source, long count, long *signal, int pe) {
    shmem_double_put(dest, source, count, pe);
    shmem_fence();
    shmem_long_atomic_inc(signal, pe);
}
