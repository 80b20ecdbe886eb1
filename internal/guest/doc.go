// Package guest is what the DLLs share: it lets Go run inside a C program, and
// leaves that program as it was.
//
// An export is a few lines of C that end in GUEST_CALL, from guest.h. That starts
// Go's runtime if need be, and gives it the floating-point state that it expects.
// The Go function that it calls hands its work to DLL.Run, which turns errors and
// panics into an HRESULT.
//
// Go's runtime takes the process for its own. runtime_windows.c has stand-ins for
// the functions through which it does so, and cmd/d3dx9tex/build.sh links the runtime to those.
package guest
