/*
 * The exports of one d3dx9_NN.dll. build.sh lists them in list.inc, and gives NN as VERSION.
 * Each jumps through its entry, which at first leads to find_export in find.c. Nothing is
 * left on the stack, so a function sees its arguments as the program passed them.
 */
#ifdef _WIN64
#define C(name) name
#define POINTER .quad
#define AT(label) label(%rip)
#define SCRATCH %rax
#else
#define C(name) _##name
#define POINTER .long
#define AT(label) label
#define SCRATCH %eax
#endif

/* For is_texture and ours, see struct entry. */
.macro export symbol, name, is_texture, ours
    .text
    .globl \symbol
\symbol:
    jmp *AT(2f)
1:  lea AT(2f), SCRATCH
    jmp find
    .data
2:  POINTER 1b, 3f, \is_texture, \ours
    .section .rdata
3:  .asciz "\name"
.endm

#include "list.inc"

    .text
/* Keeps every register that may hold an argument. */
#ifdef _WIN64
    .seh_proc find
find:
    sub $136, %rsp
    .seh_stackalloc 136
    .seh_endprologue
    movaps %xmm0, 32(%rsp); movaps %xmm1, 48(%rsp); movaps %xmm2, 64(%rsp); movaps %xmm3, 80(%rsp)
    mov %rcx, 96(%rsp); mov %rdx, 104(%rsp); mov %r8, 112(%rsp); mov %r9, 120(%rsp)
    mov %rax, %rcx
    call find_export
    movaps 32(%rsp), %xmm0; movaps 48(%rsp), %xmm1; movaps 64(%rsp), %xmm2; movaps 80(%rsp), %xmm3
    mov 96(%rsp), %rcx; mov 104(%rsp), %rdx; mov 112(%rsp), %r8; mov 120(%rsp), %r9
    add $136, %rsp
    rex.W jmp *%rax
    .seh_endproc
#else
find:
    push %ecx; push %edx; push %eax
    call _find_export
    pop %edx; pop %edx; pop %ecx
    jmp *%eax
#endif

/* This section's name is also how find.c tells our DLLs from the system's. */
    .section .texkiln, "dr"
    .globl C(version)
C(version):
    .long VERSION
