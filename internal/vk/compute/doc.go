// Package compute runs scripts of kernels on a Vulkan device, with the CPU's arithmetic.
//
// # Arithmetic
//
// Vulkan promises no fused multiply-add, no exact quotient or root, and nothing of NaN or subnormals. So each device
// is probed against the CPU on about 7000 triples, hard roundings among them. When a module is assembled, an operation
// that failed is replaced by a form, which is a kernel too.
//
//   - A quick form makes a multiply-add from split products, or corrects a quotient or a root by multiply-adds. It is
//     exact for zero, infinity, NaN, and numbers from 2^-64 to 2^120.
//   - An exact form does any operation in integers, and is right for every operand.
//
// The probe leaves out smaller numbers, since most GPUs take subnormals as zero, and only exact forms throughout would
// mend that ([Options].Exact).
//
// # Longer tests
//
//	go test ./gpu/vulkan/compress -all 48 -timeout 1h         # every format and encoding, on the corpus
//	go test ./internal/vk/compute -run Imitated -imitate 256  # on a device made to flush subnormals and divide roughly
package compute
