package option

import (
	"slices"
	"testing"
)

type side uint8

func (side) Names() []string { return []string{1: "left", 2: "right"} }

func TestAFlagFollowsFromItsField(t *testing.T) {
	type inner struct {
		Room int64 `option:"room" form:"bytes"`
	}
	type options struct {
		Side  side `option:"side,s" bare:"left" help:"the picture's 'SIDE': %s"`
		Inner inner
		Notes func() `option:"-"`
	}
	table := Of[options]()
	if o := table[0]; len(table) != 2 || o.Key != "side" || o.Short != "s" || o.Bare != "left" ||
		o.Help != "the picture's `SIDE`: left or right" || !slices.Equal(o.Words, []string{"left", "right"}) {
		t.Errorf("got %+v", table)
	}
	var o options
	if err := table.Parse(&o, "side = RIGHT\nroom = 3MiB"); err != nil || o.Side != 2 || o.Inner.Room != 3<<20 {
		t.Errorf("got %+v (error %v)", o, err)
	}
	if o.Side = 3; table.Check(&o) == nil {
		t.Error("a value without a name passed")
	}
}

func TestABadDeclarationPanicsAtOnce(t *testing.T) {
	for name, declare := range map[string]func(){
		"no tag": func() { Of[struct{ N int }]() },
		"no spelling": func() {
			Of[struct {
				N float32 `option:"n"`
			}]()
		},
		"half a range": func() {
			Of[struct {
				N int `option:"n" range:"1"`
			}]()
		},
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("a field with %s was accepted", name)
				}
			}()
			declare()
		}()
	}
}
