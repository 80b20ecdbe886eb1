package compute

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/internal/lanes/spirv"
)

// The ways to do an operation. The other two name forms.
const (
	native = "native"
	quick  = "quick"
	exact  = "exact"
)

// operations lists what Vulkan lets a device do otherwise than IEEE 754, with the ways to do each, fastest first.
var operations = [...]struct {
	name string
	op   spirv.Op
	ways []string
	// The first of the probe's checks is of the operation alone.
	checks []int
}{
	{"Add", spirv.OpFAdd, []string{native, exact}, []int{checkAdd, checkInOrder}},
	{"Sub", spirv.OpFSub, []string{native, exact}, []int{checkSub, checkInOrder}},
	{"Mul", spirv.OpFMul, []string{native, exact}, []int{checkMul, checkUnfused}},
	{"MulAdd", spirv.Fma, []string{native, quick, exact}, []int{checkMulAdd}},
	{"Neg", spirv.OpFNegate, []string{native, exact}, []int{checkNone, checkNegated}},
	{"Div", spirv.OpFDiv, []string{native, quick, exact}, []int{checkDiv, checkByConstant, checkInverseRoot}},
	{"Sqrt", spirv.Sqrt, []string{native, quick, exact}, []int{checkSqrt}},
	// Vulkan's own do not say which of two zeros they give, or what of a NaN, so they may change with the code around them.
	{"Min", spirv.FMin, []string{quick, exact}, []int{checkMin}},
	{"Max", spirv.FMax, []string{quick, exact}, []int{checkMax, checkAboveZero}},
	{"Greater", spirv.OpFOrdGreaterThan, []string{native, exact}, []int{checkGreater}},
	{"GreaterEqual", spirv.OpFOrdGreaterThanEqual, []string{native, exact}, []int{checkGreaterEqual}},
	{"Equal", spirv.OpFOrdEqual, []string{native, exact}, []int{checkEqual}},
	{"RoundToEven", spirv.RoundEven, []string{native, exact}, []int{checkRoundToEven}},
	{"Floor", spirv.Floor, []string{native, exact}, []int{checkFloor}},
	{"ConvertToFloat32", spirv.OpConvertSToF, []string{native, exact}, []int{checkConvertToFloat32}},
}

// checkNone is never failed.
const checkNone = checks

// An arithmetic has the number of the way in which each operation is done.
type arithmetic [len(operations)]int

func (a *arithmetic) forms(library map[string]*spirv.Function) map[spirv.Op]*spirv.Function {
	forms := map[spirv.Op]*spirv.Function{}
	for i, o := range operations {
		forms[o.op] = library[o.ways[a[i]]+" "+o.name]
	}
	return forms
}

// Forms lists the operations that are not done in the first way, such as "quick MulAdd".
func (m *Machine) Forms() (names []string) {
	for i, o := range operations {
		if m.arithmetic[i] > 0 {
			names = append(names, o.ways[m.arithmetic[i]]+" "+o.name)
		}
	}
	return names
}

// chooseForms finds the fastest way of each operation that passes the probe.
func (m *Machine) chooseForms(allExact bool) error {
	if allExact {
		for i, o := range operations {
			m.arithmetic[i] = len(o.ways) - 1
		}
	}
	operands := probeOperands(allExact)
	want := make([]uint32, len(operands)/3*checks)
	probe(nil, want, operands, len(operands)/3)
	for m.dropPipelines(); ; m.dropPipelines() {
		failed, err := m.probe(operands, want)
		if err != nil || !slices.Contains(failed, true) {
			return err
		}
		// Where an operation fails alone, the checks that combine it with others say nothing of those.
		alone := slices.Contains(failed[:checkUnfused], true)
		for i, o := range operations {
			if !failed[o.checks[0]] && (alone || !slices.ContainsFunc(o.checks, func(check int) bool { return failed[check] })) {
				continue
			}
			if m.arithmetic[i]++; m.arithmetic[i] == len(o.ways) {
				return gpu.ErrNotAvailable.Errorf("the device computes wrongly, even in integers (%s)", o.name)
			}
		}
	}
}

// probe reports for each check whether the device's results differ from the CPU's.
func (m *Machine) probe(operands []float32, want []uint32) ([]bool, error) {
	n, failed := len(operands)/3, make([]bool, checks+1)
	s := script.New(shaders, n, 0)
	s.Input, s.Output = s.Array(lane.Bytes(operands), 12, 1), s.Array(lane.Bytes(want), 4*checks, 1)
	probe(s, want, operands, n)
	p, err := m.NewProgram(s)
	if err != nil {
		return nil, err
	}
	return failed, m.Run(context.Background(), p, Job{
		Items: n,
		Fill:  func(_, _ int, input []byte) { copy(input, lane.Bytes(operands)) },
		Read: func(_, _ int, output []byte) error {
			for i, word := range want {
				if got := lane.Load32(output, 4*i); got != word && (!isNaN(got) || !isNaN(word)) {
					failed[i%checks] = true
				}
			}
			return nil
		},
	})
}

func isNaN(bits uint32) bool { return bits<<1 > 0xFF<<24 }
