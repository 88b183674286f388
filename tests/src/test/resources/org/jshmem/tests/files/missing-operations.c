/* Preloaded into PEs, it stands for a file system that cannot sync folders, lock, change modes or set lengths. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(int error) {
    errno = error;
    return -1;
}

static int has_name(int fd, const char *part) {
    char link[32], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, part);
}

static int is_draft(int fd) { return has_name(fd, "/.jshmem-") && has_name(fd, ".tmp"); }

int fsync(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISDIR(status.st_mode) ? refuse(EINVAL) : syscall(SYS_fsync, fd);
}

int fcntl(int fd, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    return command == F_SETLK && has_name(fd, "/jshmem.lock") ? refuse(ENOLCK) : syscall(SYS_fcntl, fd, command, argument);
}

int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));

int chmod(const char *path, mode_t mode) { return refuse(EPERM); }

int ftruncate(int fd, off_t length) { return is_draft(fd) ? refuse(EOPNOTSUPP) : syscall(SYS_ftruncate, fd, length); }

int ftruncate64(int fd, off64_t length) { return ftruncate(fd, length); }
