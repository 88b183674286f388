/* The transfers of 'jshmem bench network' as bare libfabric calls, between two processes, on the tcp provider over
 * loopback. Both ends poll all the time, each on a CPU of its own, and all memory is registered. It prints
 * "name<TAB>value<TAB>unit", where each figure is the median of ROUNDS timed rounds. A wrong result exits 1. */
#define _GNU_SOURCE
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 7
#define WORDS (1 << 17)
#define KEY 1

static struct fid_ep *ep;
static struct fid_cq *cq;
static fi_addr_t peer;
static long memory[2 * WORDS] __attribute__((aligned(4096)));
static long *const source = memory, *const dest = memory + WORDS;

static void require(int ok, const char *what) {
    if (!ok) { fprintf(stderr, "fabric: %s failed\n", what); exit(1); }
}
#define CHECK(call) require((call) == 0, #call)
#define POST(call) for (ssize_t result; (result = (call)) != 0; fi_cq_read(cq, NULL, 0)) require(result == -FI_EAGAIN, #call)

static void await_completion(void) {
    struct fi_cq_entry entry;
    for (ssize_t result; (result = fi_cq_read(cq, &entry, 1)) != 1;) require(result == -FI_EAGAIN, "an operation");
}
static void get(long from, long words) {
    POST(fi_read(ep, dest, 8 * words, NULL, peer, 8 * from, KEY, NULL));
    await_completion();
}
static void put(long words) {
    struct iovec local = {source, 8 * words};
    struct fi_rma_iov remote = {8 * WORDS, 8 * words, KEY};
    struct fi_msg_rma message = {.msg_iov = &local, .iov_count = 1, .addr = peer, .rma_iov = &remote, .rma_iov_count = 1};
    POST(fi_writemsg(ep, &message, FI_COMPLETION | FI_DELIVERY_COMPLETE));
    await_completion();
}

static void get8(long n) { for (long i = 0; i < n; i++) { get(i & 511, 1); require(dest[0] == (i & 511) + 1, "get8"); } }
static void get1m(long n) { for (long i = 0; i < n; i++) get(0, WORDS); require(dest[WORDS - 1] == WORDS, "get1m"); }
static void put1m(long n) { for (long i = 0; i < n; i++) put(WORDS); }
static void putrate(long n) {
    for (long i = 0; i < n; i++) POST(fi_inject_write(ep, source + i, 8, peer, 8 * (WORDS + i), KEY));
    put(1);
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

/* C has no second kind of memory, so one figure also stands against the row for Java arrays. */
static void measure(const char *name, void (*loop)(long), long n, int has_array_row) {
    double nanos[ROUNDS];
    loop(n);
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        loop(n);
        clock_gettime(CLOCK_MONOTONIC, &end);
        nanos[round] = ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / n;
    }
    qsort(nanos, ROUNDS, sizeof *nanos, ascending);
    printf("%s\t%.1f\tns/op\n", name, nanos[ROUNDS / 2]);
    if (has_array_row) printf("%s-array\t%.1f\tns/op\n", name, nanos[ROUNDS / 2]);
}

static void bind_to_cpu(int index) {
    cpu_set_t allowed, one;
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed));
    CPU_ZERO(&one);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) if (CPU_ISSET(cpu, &allowed) && index-- == 0) CPU_SET(cpu, &one);
    CHECK(sched_setaffinity(0, sizeof one, &one));
}

static void connect_through(int channel) {
    struct fi_info *hints = fi_allocinfo(), *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *av;
    struct fid_mr *mr;
    char name[64];
    size_t length = sizeof name;
    hints->caps = FI_MSG | FI_RMA;
    hints->ep_attr->type = FI_EP_RDM;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->fabric_attr->prov_name = strdup("tcp");
    CHECK(fi_getinfo(FI_VERSION(1, 11), "127.0.0.1", NULL, FI_SOURCE, hints, &info));
    CHECK(fi_fabric(info->fabric_attr, &fabric, NULL));
    CHECK(fi_domain(fabric, info, &domain, NULL));
    CHECK(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_CONTEXT}, &cq, NULL));
    CHECK(fi_av_open(domain, &(struct fi_av_attr){.count = 2}, &av, NULL));
    CHECK(fi_endpoint(domain, info, &ep, NULL));
    CHECK(fi_ep_bind(ep, &av->fid, 0));
    CHECK(fi_ep_bind(ep, &cq->fid, FI_SEND | FI_RECV));
    CHECK(fi_enable(ep));
    CHECK(fi_mr_reg(domain, memory, sizeof memory, FI_REMOTE_READ | FI_REMOTE_WRITE, 0, KEY, 0, &mr, NULL));
    CHECK(fi_getname(&ep->fid, name, &length));
    require(write(channel, name, length) > 0 && read(channel, name, sizeof name) > 0, "the exchange of names");
    require(fi_av_insert(av, name, 1, &peer, 0, NULL) == 1, "fi_av_insert");
}

int main(void) {
    int channel[2];
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, channel));
    pid_t child = fork();
    require(child >= 0, "fork");
    int is_target = child == 0;
    if (is_target) CHECK(prctl(PR_SET_PDEATHSIG, SIGKILL));
    close(channel[!is_target]);
    bind_to_cpu(is_target);
    for (long i = 0; i < WORDS; i++) source[i] = i + 1;
    connect_through(channel[is_target]);
    while (is_target) fi_cq_read(cq, NULL, 0);

    measure("get8", get8, 2000, 1);
    measure("get1m", get1m, 100, 1);
    measure("put1m", put1m, 100, 1);
    measure("putrate", putrate, 5000, 0);
    memset(dest, 0, 8 * WORDS);
    get(WORDS, WORDS);
    CHECK(memcmp(source, dest, 8 * WORDS));
    return 0;
}
