#include "tests/support/server.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void answer(int client, struct reply *replies)
{
    char request[4096] = "";
    for (size_t length = 0;
         !strstr(request, "\r\n\r\n") && read(client, request + length, 1) == 1 && length < 4000;)
        length++;
    FILE *log = fopen("requests", "a");
    fputs(request, log);
    fclose(log);
    while (replies->sign && !strstr(request, replies->sign))
        replies++;
    const char *text = replies->sign ? replies->text : "HTTP/1.0 404 Not Found\r\n\r\n";
    if (replies->is_once)
        replies->sign = "used up";
    if (text && write(client, json_of(text), strlen(text)) >= 0)
        close(client);
}

static pid_t server;

const char *serve(struct reply *replies)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 8) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    const char *url = keep("http://127.0.0.1:%d", ntohs(address.sin_port));
    setenv("GPUPLAN_MIRROR", url, 1);
    unsetenv("GPUPLAN_GCP_KEY");
    write_file("requests", "");
    if ((server = fork()) == 0)
        for (alarm(60);;)
            answer(accept(listener, NULL, NULL), replies);
    close(listener);
    return url;
}

void stop_serving(void)
{
    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
}
