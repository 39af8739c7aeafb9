/* The structures are the leading members of those in the kernel's linux/kfd_ioctl.h, which older
 * systems have only in part. */
#include "sim/kernel/kfd.h"

#include "sim/kernel/tree.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

typedef enum {
    GET_VERSION = 0x01,
    CREATE_QUEUE = 0x02,
    DESTROY_QUEUE = 0x03,
    GET_CLOCK_COUNTERS = 0x05,
    CREATE_EVENT = 0x08,
    WAIT_EVENTS = 0x0C,
    GET_APERTURES = 0x14,
    ALLOCATE_MEMORY = 0x16,
    MAP_MEMORY = 0x18,
    UNMAP_MEMORY = 0x19,
    SET_XNACK_MODE = 0x21,
    AVAILABLE_MEMORY = 0x23,
} Number;

typedef struct {
    uint64_t lds_base, lds_limit, scratch_base, scratch_limit, gpuvm_base, gpuvm_limit;
    uint32_t gpu_id, pad;
} Aperture;

typedef struct {
    uint16_t header;
    uint8_t body[54];
    _Atomic int64_t *signal; /* its value is the second word */
} Packet;

typedef struct {
    Packet *ring;
    _Atomic uint64_t *written, *read;
    uint64_t doorbell_offset;
    uint32_t ring_bytes, gpu_id, type, percentage, priority, id;
} Queue;

typedef union {
    struct {
        uint32_t major, minor;
    } version;
    struct {
        uint64_t gpu, cpu, system, frequency;
    } clocks;
    struct {
        Aperture *list;
        uint32_t count;
    } apertures;
    struct {
        uint64_t address, size, handle, mmap_offset;
        uint32_t gpu_id, flags;
    } allocation;
    struct {
        uint64_t handle, gpu_ids;
        uint32_t count, succeeded;
    } mapping;
    struct {
        uint64_t page_offset;
        uint32_t trigger, type, auto_reset, node, id, slot;
    } event;
    struct {
        uint64_t events;
        uint32_t count, all, timeout, result;
    } wait;
    struct {
        uint64_t bytes;
        uint32_t gpu_id;
    } available;
    Queue queue;
    uint32_t queue_id;
    int32_t xnack;
} Argument;

enum {
    QUEUE_MAX = 1024,
    QUEUE_AQL = 2,
    PACKET_EMPTY = 1,
    EVENT_SLOTS = 4096,
    WAIT_TIMED_OUT = 1,
    IN_VRAM = 1
};

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static Queue queues[QUEUE_MAX];
static uint32_t queues_used;

static void drain(const Queue *queue)
{
    while (*queue->read < *queue->written) {
        Packet *packet = &queue->ring[*queue->read % (queue->ring_bytes / sizeof *packet)];
        if ((__atomic_load_n(&packet->header, __ATOMIC_ACQUIRE) & 0xFF) == PACKET_EMPTY)
            return;
        _Atomic int64_t *signal = packet->signal;
        packet->header = PACKET_EMPTY;
        ++*queue->read;
        if (signal)
            signal[1]--;
    }
}

static void *drain_queues(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (;; usleep(200)) {
        pthread_mutex_lock(&queue_lock);
        EACH (queue, queues, queues_used)
            if (queue->ring)
                drain(queue);
        pthread_mutex_unlock(&queue_lock);
    }
    return unused;
}

static int create_queue(Queue *queue)
{
    pthread_t thread;
    pthread_mutex_lock(&queue_lock);
    uint32_t id = 0;
    while (id < queues_used && queues[id].ring)
        id++;
    const bool created = queue->type == QUEUE_AQL && id < QUEUE_MAX &&
                         (queues_used || pthread_create(&thread, NULL, drain_queues, NULL) == 0);
    if (created) {
        queue->id = id;
        queue->doorbell_offset = id * sizeof(uint64_t);
        queues[id] = *queue;
        queues_used += id == queues_used;
    }
    pthread_mutex_unlock(&queue_lock);
    return created ? 0 : ENOMEM;
}

static void list_apertures(Argument *argument)
{
    const Description *machine = description_get();
    uint32_t count = 0;
    EACH (sim, machine->gpus, machine->count)
        if (sim->gpu.api == API_HIP && sim->fault != FAULT_NO_NODE &&
            count < argument->apertures.count)
            argument->apertures.list[count++] =
                (Aperture){.lds_base = 1ULL << 48,
                           .lds_limit = (1ULL << 48) + UINT32_MAX,
                           .scratch_base = 2ULL << 48,
                           .scratch_limit = (2ULL << 48) + UINT32_MAX,
                           .gpuvm_base = KIB(64),
                           .gpuvm_limit = (1ULL << 47) - 1,
                           .gpu_id = tree_gpu_id((size_t)(sim - machine->gpus))};
    argument->apertures.count = count;
}

static uint64_t memory_available(uint32_t gpu_id)
{
    const size_t position = gpu_id - tree_gpu_id(0);
    return position < description_get()->count ? description_get()->gpus[position].gpu.memory_free
                                               : 0;
}

int kfd_request(unsigned number, void *data)
{
    static _Atomic uint32_t handles;
    static _Atomic uint32_t events;
    Argument *argument = data;
    struct timespec now;
    switch ((Number)number) {
    case GET_VERSION:
        argument->version.major = 1;
        argument->version.minor = 11;
        break;
    case CREATE_QUEUE:
        return create_queue(&argument->queue);
    case DESTROY_QUEUE:
        pthread_mutex_lock(&queue_lock);
        queues[argument->queue_id % QUEUE_MAX].ring = NULL;
        pthread_mutex_unlock(&queue_lock);
        break;
    case GET_CLOCK_COUNTERS:
        clock_gettime(CLOCK_MONOTONIC, &now);
        argument->clocks.frequency = 1000000000;
        argument->clocks.gpu = argument->clocks.cpu = argument->clocks.system =
            (uint64_t)now.tv_sec * argument->clocks.frequency + (uint64_t)now.tv_nsec;
        break;
    case CREATE_EVENT:
        argument->event.id = argument->event.trigger = ++events;
        argument->event.slot = argument->event.id % EVENT_SLOTS;
        break;
    case WAIT_EVENTS:
        sim_sleep(1);
        argument->wait.result = WAIT_TIMED_OUT;
        break;
    case GET_APERTURES:
        list_apertures(argument);
        break;
    case ALLOCATE_MEMORY:
        if (argument->allocation.flags & IN_VRAM &&
            argument->allocation.size > memory_available(argument->allocation.gpu_id))
            return ENOMEM;
        argument->allocation.handle = ++handles;
        argument->allocation.mmap_offset = KIB(4);
        break;
    case MAP_MEMORY:
    case UNMAP_MEMORY:
        argument->mapping.succeeded = argument->mapping.count;
        break;
    case SET_XNACK_MODE:
        argument->xnack = argument->xnack > 0;
        break;
    case AVAILABLE_MEMORY:
        argument->available.bytes = memory_available(argument->available.gpu_id);
        break;
    }
    return 0; /* the other requests only configure hardware */
}
