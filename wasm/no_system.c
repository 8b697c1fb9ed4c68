// Answers the system calls that libc refers to, so that a module imports none.
#include <stdint.h>

#define REFUSE(name, ...) \
  int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__) { return 52; /* ENOSYS */ }

REFUSE(clock_time_get, int32_t clock, int64_t precision, int32_t result)
REFUSE(fd_close, int32_t fd)
REFUSE(fd_fdstat_get, int32_t fd, int32_t result)
REFUSE(fd_read, int32_t fd, int32_t buffers, int32_t count, int32_t result)
REFUSE(fd_seek, int32_t fd, int64_t offset, int32_t whence, int32_t result)
REFUSE(fd_write, int32_t fd, int32_t buffers, int32_t count, int32_t result)

_Noreturn void __imported_wasi_snapshot_preview1_proc_exit(int32_t status) { __builtin_trap(); }
