/* The twin of the sort sample. Usage: sort [KEYS_PER_PE [REPEATS]] */
#include "twin.h"

#define RANGE_BITS 16
#define RANGE (1 << RANGE_BITS)
#define BUCKET_BITS 10
#define BUCKETS_PER_PE (RANGE >> BUCKET_BITS)

static inline void counting_sort(const int *restrict in, int count, int shift, int mask, int *restrict ends, int digits,
                                 int *restrict out) {
    memset(ends, 0, digits * sizeof *ends);
    for (int i = 0; i < count; i++) ends[in[i] >> shift & mask]++;
    for (int digit = 0, begin = 0; digit < digits; digit++) {
        int run = ends[digit];
        ends[digit] = begin;
        begin += run;
    }
    for (int i = 0; i < count; i++) out[ends[in[i] >> shift & mask]++] = in[i];
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    int count = argument(argc, argv, 1, 1000000), repeats = argument(argc, argv, 2, 60), room = count + count / 8 + 1000;
    int *keys = checked(calloc(count, sizeof(int))), *outbox = checked(calloc(count, sizeof(int)));
    int *sorted = checked(calloc(room, sizeof(int)));
    int *bucket_ends = checked(calloc(BUCKETS_PER_PE * pes, sizeof(int))), *value_ends = checked(calloc(RANGE, sizeof(int)));
    int *inbox = symmetric(room, sizeof(int)), *filled = symmetric(1, sizeof(int));
    unsigned long *total = symmetric(1, sizeof *total);
    uint64_t x = 0x9E3779B97F4A7C15ull * (me + 1);
    for (int i = 0; i < count; i++) {
        x ^= x << 13; x ^= x >> 7; x ^= x << 17;
        keys[i] = (x >> 1) % ((long)RANGE * pes);
    }

    int timed = (repeats + 1) / 2;
    double start = 0;
    for (int repeat = 0; repeat < repeats; repeat++) {
        *filled = 0;
        shmem_barrier_all();
        if (repeat == repeats - timed) start = nanos();
        counting_sort(keys, count, BUCKET_BITS, -1, bucket_ends, BUCKETS_PER_PE * pes, outbox);
        for (int turn = 0; turn < pes; turn++) {
            int owner = (me + turn) % pes, from = owner == 0 ? 0 : bucket_ends[owner * BUCKETS_PER_PE - 1];
            int n = bucket_ends[(owner + 1) * BUCKETS_PER_PE - 1] - from;
            shmem_int_put(inbox + shmem_int_atomic_fetch_add(filled, n, owner), outbox + from, n, owner);
        }
        shmem_barrier_all();
        counting_sort(inbox, *filled, 0, RANGE - 1, value_ends, RANGE, sorted);
    }
    shmem_barrier_all();
    double micros = (nanos() - start) / 1e3;

    unsigned long balance = 0;
    for (int i = 0; i < count; i++) balance += (keys[i] + 1L) * (keys[i] + 1L);
    for (int i = 0; i < *filled; i++) {
        require(sorted[i] >> RANGE_BITS == me && (i == 0 || sorted[i - 1] <= sorted[i]), "a key is out of place");
        balance -= (sorted[i] + 1L) * (sorted[i] + 1L);
    }
    shmem_ulong_atomic_add(total, balance, 0);
    shmem_barrier_all();
    require(*total == 0, "keys were lost or changed");
    long all = (long)count * pes;
    if (me == 0) printf("sort: %ld keys, %d times on %d PEs, correct, %.1f Mkeys/s\n", all, repeats, pes, all * timed / micros);
    shmem_finalize();
    return 0;
}
