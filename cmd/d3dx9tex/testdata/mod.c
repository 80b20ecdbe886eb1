/*
 * A DLL that behaves as mods do. As it loads, it changes the floating-point mode, and calls
 * the program's in_dll_main if there is one. It also serves as a D3DX with one function.
 */
#include "process.h"

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    void (*hook)(void) = (void *)GetProcAddress(GetModuleHandleW(NULL), "in_dll_main");
    if (hook) hook();
    set_float_mode(UPWARD_MODE);
    SetLastError(ERROR_BAD_COMMAND);
#ifdef _WIN64
    __asm__ volatile("pcmpeqb %%xmm0, %%xmm0; pcmpeqb %%xmm1, %%xmm1; pcmpeqb %%xmm2, %%xmm2; pcmpeqb %%xmm3, %%xmm3" ::: "xmm0", "xmm1", "xmm2", "xmm3");
#endif
    return TRUE;
}

__declspec(dllexport) float WINAPI D3DXFresnelTerm(float a, float b) { return a + 10 * b; }
