package main

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/spirv"
)

// These two kernels sort items by their keys into whole groups of lanes. The order
// among those with one key is the device's, and no item's result depends on it.

// A sorting has the parameters that both take.
type sorting struct {
	key    ints
	ways   lanes.Scalar
	rank   lanes.Ptr // of the item among those with its key
	counts lanes.Ptr // for each way
}

func declareSorting(k *lanes.Kernel) sorting {
	key, ways := k.In("keys", lanes.Int32, 4).Load(), k.IntParam("ways")
	return sorting{key.Min(ways.Broadcast()), ways, k.InOut("ranks", lanes.Int32, 4), k.OutBuffer("counts", lanes.Int32)}
}

func count(k *lanes.Kernel) {
	s, one := declareSorting(k), k.Int(1)
	// Drivers join a wave's additions into one if they can see that the place is the same.
	k.IfAny(s.key.Equal(one), func() { s.rank.Store(s.counts.FetchAndAdd(one)) })
	k.IfAny(s.key.Greater(one), func() { s.rank.Store(s.counts.Add(s.key.Sole().Times(4)).Plus(-4).FetchAndAdd(one)) })
}

// deal writes the list, the lanes and the groups of a [spirv.Launch], and the size of its dispatch.
func deal(k *lanes.Kernel) {
	s := declareSorting(k)
	list, owners := k.OutBuffer("list", lanes.Int32), k.OutBuffer("owners", lanes.Int32)
	groups, size := k.OutBuffer("groups", lanes.Int32), k.OutBuffer("size", lanes.Int32)
	shift := bits.TrailingZeros(spirv.GroupLanes)
	groupsBefore := func(way lanes.Scalar) lanes.Scalar {
		total := lanes.NewVar(k.Scalar(0))
		k.Loop(way, func(i lanes.Scalar) {
			total.Set(total.Get().Add(s.counts.Add(i.Times(4)).ScalarInt32().Plus(spirv.GroupLanes - 1).ShiftRight(shift)))
		})
		return total.Get()
	}
	k.If(k.Invocation().Equal(k.Scalar(0)), func() {
		for i, n := range []ints{groupsBefore(s.ways).Broadcast(), k.Int(1), k.Int(1)} {
			size.Plus(4 * i).Store(n)
		}
	})
	k.IfAny(s.key.Greater(k.Int(0)), func() {
		way, rank := s.key.Sole().Plus(-1), s.rank.ScalarInt32()
		lane := groupsBefore(way).Times(spirv.GroupLanes).Add(rank)
		list.Add(lane.Times(4)).Store(k.Position().Broadcast())
		owners.Add(lane.Times(4)).Store(k.Invocation().Broadcast())
		k.If(rank.And(k.Scalar(spirv.GroupLanes-1)).Equal(k.Scalar(0)), func() {
			left := s.counts.Add(way.Times(4)).Load().Sub(rank.Broadcast())
			groups.Add(lane.ShiftRight(shift).Times(4)).Store(way.Times(256).Broadcast().Add(left.Min(k.Int(spirv.GroupLanes))))
		})
	})
}
