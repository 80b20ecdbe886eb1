/* What the files of this package say to each other. */
#ifndef GUEST_PRIVATE_H
#define GUEST_PRIVATE_H

#include "guest.h"

/* Starts Go's runtime unless it runs already, and sees that it has room to work in. */
HRESULT guest_ready(void);

/* Reports whether Go keeps its goroutine in the thread's spare pointer. */
BOOL guest_uses_spare_pointer(void);

/*
 * The pages that Go's heap has committed since it last gave memory back. This errs upwards, since Go commits
 * the whole of a span that is partly committed already. So it is set to zero, and never counted down.
 */
extern volatile LONG guest_new_pages;

void *guest_new_blob(const void *bytes, DWORD size);

#endif
