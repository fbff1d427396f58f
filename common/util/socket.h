/*
 * Local sockets with abstract names, which leave nothing on any disk. Anyone in the network
 * namespace may take or call such a name. Failures return -1 and set errno.
 */
#pragma once

#include <sys/socket.h>

/* The listener does not block. */
int socket_listen(const char *name, int type);

/* To connect, and to send, gives up after two seconds. */
int socket_connect(const char *name, int type);

/* Who is at the other end. The user is -1 if that cannot be told. */
struct ucred socket_peer(int fd);
