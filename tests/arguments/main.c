#include "arguments/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 20
};

static int as_expected(const call_t *call)
{
    alarm(HANG_SECONDS);
    ps_status_t status = call->call();
    int expected =
        call->outcome == RETURNS || (call->outcome == SUCCEEDS ? status >= 0 || status == PS_ENOTSUP
                                                               : status < 0 && *ps_last_error());
    if (!expected)
        fprintf(stderr, "%s %s: ", ps_status_name(status), ps_last_error());
    if (!strstr(call->text, "_destroy"))
        use_handles();
    return expected;
}

/* An argument limits the run to the calls whose text holds it. */
int main(int argc, char **argv)
{
    size_t passed = 0, failed = 0;
    set_up();
    for (const call_t *call = calls; call < calls + call_count; call++) {
        if (argc > 1 && !strstr(call->text, argv[1]))
            continue;
        int status = -1;
        pid_t child = fork();
        if (child == 0)
            _exit(!as_expected(call));
        waitpid(child, &status, 0);
        if (status != 0)
            fprintf(stderr, "FAILED %s%s\n", call->text, WIFSIGNALED(status) ? " (killed)" : "");
        passed += status == 0;
        failed += status != 0;
    }
    printf("arguments: %zu passed, %zu failed\n", passed, failed);
    return failed > 0 || passed == 0;
}
