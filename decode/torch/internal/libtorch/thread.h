//go:build native

#ifdef __cplusplus
extern "C" {
#endif

// The settings that libtorch keeps for each thread, and gotch cannot reach.
typedef struct flangeway_thread flangeway_thread;

flangeway_thread *flangeway_enter_thread(void);
void flangeway_leave_thread(flangeway_thread *);

int flangeway_has_cuda(void);

#ifdef __cplusplus
}
#endif
