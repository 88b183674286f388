/* The twin of the hello sample, for timing a job from start to end. */
#include "twin.h"

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    int *inbox = symmetric(1, sizeof *inbox);
    shmem_int_p(inbox, me, (me + 1) % pes);
    shmem_barrier_all();
    require((*inbox + 1) % pes == me, "hello");
    printf("Hello from PE %d of %d, greeted by PE %d\n", me, pes, *inbox);
    shmem_finalize();
    return 0;
}
