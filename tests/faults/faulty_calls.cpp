// Preloaded into a program, this runs its `main` again and again, each time with one call gone wrong. Forking
// after the libraries are loaded makes a run several times cheaper than starting the program.
//
// Each line of standard input is `KINDS NUMBER SIGNAL`, and starts a run whose output goes to the files
// `stdout` and `stderr`. The call of that number among those of the kinds fails, or first raises the signal
// if that is not 0. The answer is `STATUS CALLS`, with a signal as a negative status; `stopped PID` comes
// before it if the run stops.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <span>
#include <string_view>

namespace {

using Main = int (*)(int, char**, char**);

// A function is called with more words than it takes, which the calling conventions of Linux allow.
using Word = long;
using Function = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word);

struct Fault {
  std::array<char, 16> kinds{};
  long number = 0;
  int signal = 0;
};

Fault fault;                 // of this run; no kinds outside one
std::atomic<long>* counted;  // shared with the parent
Main real_main;

// Where these get no memory, glibc aborts and the path class of libstdc++ 12 crashes.
bool in_fragile_library() {
  std::array<void*, 10> frames{};
  const int depth = ::backtrace(frames.data(), frames.size());
  return std::ranges::any_of(std::span(frames).first(depth), [](void* frame) {
    Dl_info place{};
    const std::string_view name =
        ::dladdr(frame, &place) != 0 && place.dli_sname != nullptr ? place.dli_sname : "";
    return name == "__cxa_thread_atexit_impl" || name.starts_with("_ZNSt10filesystem7__cxx114pathdV") ||
           name.starts_with("_ZNSt10filesystem7__cxx114path9_M_append");
  });
}

bool must_fail(char kind) {
  if (std::strchr(fault.kinds.data(), kind) == nullptr || ++*counted != fault.number) {
    return false;
  }
  if (fault.signal != 0) {
    std::raise(fault.signal);
  }
  return fault.signal == 0 && (kind != 'a' || !in_fragile_library());
}

void redirect(int stream, const char* path, int flags) {
  const int descriptor = ::open(path, flags, S_IRUSR | S_IWUSR);
  ::dup2(descriptor, stream);
  ::close(descriptor);
}

void report(pid_t run) {
  int status = 0;
  while (::waitpid(run, &status, WUNTRACED) == run && WIFSTOPPED(status)) {
    ::dprintf(STDOUT_FILENO, "stopped %d\n", run);
  }
  ::dprintf(STDOUT_FILENO, "%d %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
            counted->load());
}

int serve(int count, char** arguments, char** environment) {
  constexpr unsigned kHangSeconds = 60;
  counted = new (::mmap(nullptr, sizeof *counted, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
      std::atomic<long>;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the test itself writes these lines
  for (Fault next; std::scanf("%15s %ld %d", next.kinds.data(), &next.number, &next.signal) == 3;) {
    *counted = 0;
    const pid_t run = ::fork();
    if (run == 0) {
      redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
      redirect(STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT | O_TRUNC);
      redirect(STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC);
      ::alarm(kHangSeconds);
      fault = next;
      const int status = real_main(count, arguments, environment);
      fault = {};
      return status;
    }
    report(run);
  }
  return 0;
}

template <class Pointer>
Pointer real(const char* name) {
  return reinterpret_cast<Pointer>(::dlsym(RTLD_NEXT, name));
}

}  // namespace

// The labels give these the names of the functions that they stand in for, whatever the headers declare.
// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter,misc-use-internal-linkage)
#define STAND_IN(name, kind, failed, cause)                                                    \
  Word faulty_##name(Word, Word, Word, Word, Word, Word, Word, Word, Word) __asm__(#name);     \
  Word faulty_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i) { \
    static const auto function = real<Function>(#name);                                        \
    if (must_fail(kind)) {                                                                     \
      errno = (cause);                                                                         \
      return (failed);                                                                         \
    }                                                                                          \
    return function(a, b, c, d, e, f, g, h, i);                                                \
  }

STAND_IN(read, 'r', -1, EIO)
STAND_IN(pread64, 'r', -1, EIO)
STAND_IN(readdir, 'r', 0, EIO)
STAND_IN(mmap64, 'r', -1, ENOMEM)

STAND_IN(write, 'w', -1, ENOSPC)
STAND_IN(close, 'w', -1, EIO)
STAND_IN(link, 'w', -1, ENOSPC)
STAND_IN(linkat, 'w', -1, ENOSPC)
STAND_IN(rename, 'w', -1, ENOSPC)
STAND_IN(mkdir, 'w', -1, ENOSPC)

STAND_IN(open64, 'o', -1, EMFILE)
STAND_IN(openat, 'o', -1, EMFILE)
STAND_IN(fstat64, 'o', -1, EIO)
STAND_IN(lseek64, 'o', -1, EIO)

STAND_IN(malloc, 'a', 0, ENOMEM)
STAND_IN(calloc, 'a', 0, ENOMEM)
STAND_IN(realloc, 'a', 0, ENOMEM)
STAND_IN(aligned_alloc, 'a', 0, ENOMEM)

STAND_IN(pthread_create, 't', EAGAIN, EAGAIN)

#define ODBC_STAND_IN(name) STAND_IN(name, 'd', -1, 0)
ODBC_STAND_IN(SQLAllocHandle)
ODBC_STAND_IN(SQLBindCol)
ODBC_STAND_IN(SQLColAttribute)
ODBC_STAND_IN(SQLDescribeCol)
ODBC_STAND_IN(SQLDisconnect)
ODBC_STAND_IN(SQLDriverConnect)
ODBC_STAND_IN(SQLEndTran)
ODBC_STAND_IN(SQLExecDirect)
ODBC_STAND_IN(SQLFetch)
ODBC_STAND_IN(SQLGetConnectAttr)
ODBC_STAND_IN(SQLGetData)
ODBC_STAND_IN(SQLGetInfo)
ODBC_STAND_IN(SQLNumResultCols)
ODBC_STAND_IN(SQLPrepare)
ODBC_STAND_IN(SQLPrimaryKeys)
ODBC_STAND_IN(SQLSetConnectAttr)
ODBC_STAND_IN(SQLSetEnvAttr)
ODBC_STAND_IN(SQLSetStmtAttr)
ODBC_STAND_IN(SQLStatistics)
ODBC_STAND_IN(SQLTables)

int start(Main, int, char**, void*, void*, void*, void*) __asm__("__libc_start_main");
int start(Main program, int count, char** arguments, void* init, void* fini, void* loader_fini, void* stack) {
  real_main = program;
  return real<decltype(&start)>("__libc_start_main")(serve, count, arguments, init, fini, loader_fini, stack);
}
// NOLINTEND(readability-identifier-naming,readability-named-parameter,misc-use-internal-linkage)
