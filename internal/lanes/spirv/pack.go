package spirv

import (
	"encoding/binary"

	"github.com/klauspost/compress/zstd"
)

// Pack returns functions in the form in which programs embed them. Results are
// named by their distance, so that code which repeats gives the same bytes.
func Pack(functions []*Function) []byte {
	var b []byte
	put := func(n int) { b = binary.AppendVarint(b, int64(n)) }
	for _, f := range functions {
		put(len(f.Name))
		b = append(b, f.Name...)
		for _, list := range [][]uint32{f.Tables, f.Arrays} {
			put(len(list))
			for _, word := range list {
				put(int(int32(word)))
			}
		}
		put(len(f.Code))
		for i, in := range f.Code {
			put(int(in.Op))
			put(len(in.Operands)<<3 | int(in.Type))
			for _, o := range in.Operands {
				if o.Kind == Result {
					o.Word -= uint32(i)
				}
				b = binary.AppendVarint(b, int64(int32(o.Word))<<2|int64(o.Kind))
			}
		}
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		panic(err)
	}
	return encoder.EncodeAll(b, nil)
}

// Unpack returns by name the functions of what [Pack] returned. It panics on anything else.
func Unpack(packed string) map[string]*Function {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		panic(err)
	}
	defer decoder.Close()
	b, err := decoder.DecodeAll([]byte(packed), nil)
	if err != nil {
		panic(err)
	}
	next := func() int64 {
		n, size := binary.Varint(b)
		b = b[size:]
		return n
	}
	list := func() []uint32 {
		words := make([]uint32, next())
		for i := range words {
			words[i] = uint32(next())
		}
		return words
	}
	functions := map[string]*Function{}
	for len(b) > 0 {
		f, length := new(Function), next()
		f.Name, b = string(b[:length]), b[length:]
		f.Tables, f.Arrays, f.Code = list(), list(), make([]Instruction, next())
		for i := range f.Code {
			op, shape := next(), next()
			f.Code[i] = Instruction{Op(op), ID(shape & 7), make([]Operand, shape>>3)}
			for j := range f.Code[i].Operands {
				n := next()
				o := Operand{Kind(n & 3), uint32(n >> 2)}
				if o.Kind == Result {
					o.Word += uint32(i)
				}
				f.Code[i].Operands[j] = o
			}
		}
		functions[f.Name] = f
	}
	return functions
}
