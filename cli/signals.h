/* The signals that ask a program to end. They are held back while there is something to clean up first. */
#ifndef TRAMP_CLI_SIGNALS_H
#define TRAMP_CLI_SIGNALS_H

#include <signal.h>
#include <stddef.h>

/* Without those that this process ignores, as under nohup: blocked, they would look like a request. */
static inline sigset_t tramp_ending_signals(void)
{
    static const int all[] = {SIGHUP, SIGINT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        struct sigaction action;
        if (sigaction(all[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, all[i]);
    }
    return set;
}

#endif
