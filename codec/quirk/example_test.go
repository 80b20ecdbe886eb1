package quirk_test

import (
	"fmt"
	"strings"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	r, err := codec.NewStreamReader(strings.NewReader("#?RGBE\nEXPOSURE=0\n\n-Y 1 +X 1\nabcd"), texture.ReadOptions{})
	if err != nil {
		panic(err)
	}
	defer r.Close()
	for _, q := range r.Forgiven() {
		fmt.Println(q.Kind.Doubtful(), q.Text)
	}
	fmt.Println(r.Forgiven().Has(quirk.Typeless))
	// Output:
	// false the signature is "#?RGBE", not "#?RADIANCE"
	// true an EXPOSURE that is not a usable number is ignored
	// false
}
