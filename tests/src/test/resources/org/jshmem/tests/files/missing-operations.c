/* Preloaded into PEs, it stands for a file system that cannot sync a folder, change permissions or set a length. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(int error) {
    errno = error;
    return -1;
}

static int is_draft(int fd) {
    char link[32], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/.jshmem-") && strstr(path, ".tmp");
}

int fsync(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISDIR(status.st_mode) ? refuse(EINVAL) : syscall(SYS_fsync, fd);
}

int chmod(const char *path, mode_t mode) { return refuse(EPERM); }

int ftruncate(int fd, off_t length) { return is_draft(fd) ? refuse(EOPNOTSUPP) : syscall(SYS_ftruncate, fd, length); }

int ftruncate64(int fd, off64_t length) { return ftruncate(fd, length); }
