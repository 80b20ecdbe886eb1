// Package pvr reads PowerVR's texture files of version 3.
//
// BC, ETC, EAC and ASTC are read, and texels that are described channel by channel. The sRGB colour space, the
// premultiplied flag and the orientation are followed. PVRTC, Basis Universal, big-endian files and versions 1 and 2
// are refused.
package pvr
