/* The simulated /dev/kfd. Queues are drained without running anything. */
#pragma once

/* Answers the ioctl of this number, and returns 0 or an errno. */
int kfd_request(unsigned number, void *data);
