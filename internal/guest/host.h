/* What a DLL must know of the program that it is in. None of this needs Go. */
#ifndef GUEST_HOST_H
#define GUEST_HOST_H

#include <windows.h>

/* A thread's rounding, precision, exception masks and flags, for the x87 and for SSE. */
typedef struct {
    DWORD x87[7]; /* as FNSTENV stores it */
    DWORD sse;
} float_state;

/* What Windows gives a new thread, and Go takes for granted. */
#define DEFAULT_FLOAT_STATE ((float_state){{0x27F, 0, 0xFFFF}, 0x1F80})

/* Saves the state. That also masks the x87's exceptions, until the next load. */
static inline void save_floats(float_state *s) { __asm__ volatile("fnstenv %0; stmxcsr %1" : "=m"(s->x87), "=m"(s->sse)); }

static inline void load_floats(const float_state *s) { __asm__ volatile("fldenv %0; ldmxcsr %1" : : "m"(s->x87), "m"(s->sse)); }

/* NtCurrentTeb does the same, but GCC 12 takes it for an array out of bounds. */
static inline NT_TIB *this_thread(void)
{
    NT_TIB *self;
#ifdef _WIN64
    __asm__ volatile("mov %%gs:0x30, %0" : "=r"(self));
#else
    __asm__ volatile("mov %%fs:0x18, %0" : "=r"(self));
#endif
    return self;
}

/*
 * Reports whether this thread holds the loader's lock, as it does in DllMain and in
 * a DLL's static constructors. No thread can start until it lets go, and Go needs threads.
 */
static inline BOOL in_loader(void)
{
    enum { TEB_PEB = 12 * sizeof(void *), PEB_LOADER_LOCK = sizeof(void *) == 8 ? 0x110 : 0xA0 };
    BYTE *process = *(BYTE **)((BYTE *)this_thread() + TEB_PEB);
    RTL_CRITICAL_SECTION *lock = *(RTL_CRITICAL_SECTION **)(process + PEB_LOADER_LOCK);
    return (ULONG_PTR)lock->OwningThread == GetCurrentThreadId();
}

/* Prints to standard error and to the debugger. */
static inline void say(const char *line)
{
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, lstrlenA(line), &written, NULL);
    OutputDebugStringA(line);
}

#endif
