/* Linked into a C or C++ program, this stops it before its own constructors, and forks it for each
   request of fork_server.rs. It is compiled with the program's flags, as C or as C++ of any age.

   A solution may well have a global named `read` or `fork`, which would hide the C library's. So
   the system is reached through `syscall` and reserved names. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* Only glibc gives a constructor the arguments, and a reply's fields have 64 bits. */
#if !defined __GLIBC__ || !defined __LP64__
#error no fork server here
#endif

#ifdef __cplusplus
#include <ios>
#endif

long system_call(long number, ...) __asm__("syscall");
int fork_with_handlers(void) __asm__("__fork");

struct reply {
    long status, microseconds, peak_kibibytes, has_left_processes;
};

/* A run's last arguments, each ended by a zero: at most a checker's three paths. */
static char request[3 * 4096];

static void take_arguments(long size, char** end_of_arguments) {
    while (size > 0) {
        size--;
        if (size == 0 || request[size - 1] == 0) *--end_of_arguments = request + size;
    }
}

static long microseconds(struct timeval time) { return time.tv_sec * 1000000 + time.tv_usec; }

/* 101 is the first priority that is not the system's. Only a run returns from here. */
__attribute__((constructor(101))) static void serve(int count, char** arguments) {
#ifdef __cplusplus
    /* The standard streams are slow to set up, so it is done once, before the forks. */
    static std::ios_base::Init streams;
#endif
    char* variable = getenv("TWINDECK_FORK_SERVER");
    long socket, size, run;
    int status;
    struct rusage usage;
    struct reply reply;
    if (!variable || !*variable) return;
    socket = strtol(variable, NULL, 10);
    /* A program that starts itself again must not become a server. */
    *variable = 0;
    /* Whatever a run leaves behind becomes our child, so that it is seen. */
    system_call(SYS_prctl, (long)PR_SET_CHILD_SUBREAPER, 1L);
    while ((size = system_call(SYS_read, socket, request, sizeof request)) >= 0) {
        run = fork_with_handlers();
        if (run == 0) {
            system_call(SYS_prctl, (long)PR_SET_PDEATHSIG, (long)SIGKILL);
            system_call(SYS_close, socket);
            take_arguments(size, arguments + count);
            return;
        }
        if (run < 0 || system_call(SYS_wait4, run, &status, 0L, &usage) != run) break;
        reply.status = status;
        reply.microseconds = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
        reply.peak_kibibytes = usage.ru_maxrss;
        reply.has_left_processes = system_call(SYS_wait4, -1L, NULL, (long)WNOHANG, NULL) >= 0;
        system_call(SYS_write, socket, &reply, sizeof reply);
    }
    system_call(SYS_exit_group, 1L);
}
