package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file makes the search's choices: which blocks take a stage, which candidates they try, and which they keep.

func declareSearchKernels(f *lanes.File) {
	f.PaddedKernel("limitScores", "starts a quality: no block may get worse from here on. If fresh is 1, none has an encoding yet.", limitScores)
	f.PaddedKernel("wantStage", "gives 1 for the blocks of a kind whose error is above a threshold, and 0 for the others.", wantStage)
	f.Func("fillSlot", "gives all lanes of a slot one value.", func(k *lanes.Kernel) {
		declareWork(k).at(k.IntParam("slot")).setInt(0, k.WordParam("value"))
	})
	f.Func("choosePlane", "gives the second plane to the channel whose key is in a slot.", func(k *lanes.Kernel) {
		work := declareWork(k)
		work.setInt(choiceSlot, bitField(work.at(k.IntParam("slot")).int(0), 0, keyBits))
	})
	f.Func("noteCandidates", "makes candidates of the best options that rankOptions found.", noteCandidates)
	f.Func("siftCandidates", "takes the grid from the candidates that are not worth trying.", siftCandidates)
	f.Func("takeCandidate", "starts the trial of a candidate.", takeCandidate)
	f.Func("keepBest", "records the trials that are their blocks' best so far.", keepBest)
}

// The words of a score: the squared error of a block's best encoding so far.
const (
	fittedAt = iota // with grey counted once
	plainAt         // of red, green, blue and alpha
	limitAt         // plain at the quality below, which it may not exceed
	// Which candidate comes first depends on the other blocks, so a tie goes to the lower
	// rank. What earlier stages found has the rank 0.
	rankAt
	scoreWords
)

func limitScores(k *lanes.Kernel) {
	scores := k.InOut("scores", lanes.Int32, 4*scoreWords)
	fresh := is(k.WordParam("fresh"), 1)
	score := kit.Each(scores.LoadInterleaved(scoreWords), func(x ints) ints { return k.Float(math.MaxFloat32).AsInt32s().Merge(x, fresh) })
	score[limitAt] = score[plainAt]
	scores.StoreInterleaved(score...)
}

func wantStage(k *lanes.Kernel) {
	wanted, kinds, scores := k.Out("wanted", lanes.Int32, 4), k.In("kinds", lanes.Int32, 4), k.InOut("scores", lanes.Int32, 4*scoreWords)
	score, member := scores.LoadInterleaved(scoreWords), kinds.Load().Equal(k.WordParam("kind"))
	wanted.Store(k.Int(1).Masked(member.And(score[fittedAt].AsFloat32s().Greater(k.FloatParam("threshold")))))
	score[rankAt] = k.Int(0)
	scores.StoreInterleaved(score...)
}

// The slots of a candidate: an encoding that a block may try.
const (
	keyAt    = iota // its predicted error, and its option
	choiceAt        // and its endpoint modes in the high half
	gridAt          // the number of its grid, or 0 if it is not to be tried
	candidateSize
)

func declareCandidates(k *lanes.Kernel) slots {
	return slots{k, k.OutBuffer("candidates", lanes.Int32)}
}

func noteCandidates(k *lanes.Kernel) {
	work, candidates, options := declareWork(k), declareCandidates(k), k.Buffer("options", lanes.Int32)
	k.Loop(k.IntParam("tries"), func(i lanes.Scalar) {
		key, c := work.at(i).int(candidateSlots), candidates.at(i.Times(candidateSize))
		option := options.Gather(bitField(key, 0, keyBits))
		modes := work.from(budgetSlots).gather(bitField(option, 8, 8).Mul(k.Int(k.Lanes())))
		c.setInt(keyAt, key)
		c.setInt(choiceAt, work.int(choiceSlot).BitSelect(modes.ShiftAllLeft(16), k.Int(0xFFFF)))
		c.setInt(gridAt, bitField(option, 0, 8))
	})
}

// siftCandidates compares the bits of errors, since none is negative.
func siftCandidates(k *lanes.Kernel) {
	candidates, count := declareCandidates(k), k.IntParam("count")
	fitted := k.Buffer("scores", lanes.Int32).Plus(4 * fittedAt).Gather(k.Buffer("blocks", lanes.Int32).Load().Mul(k.Int(scoreWords)))
	bound, slack := lanes.NewVar(fitted.AsFloat32s().Mul(k.FloatParam("hope")).AsInt32s()), k.FloatParam("slack")
	k.Loop(count, func(i lanes.Scalar) {
		// The key of an error of zero is subnormal, which a GPU takes as zero. It is a whole number of last places.
		key, whole := candidates.at(i.Times(candidateSize)).int(keyAt), k.Float(1<<23)
		tiny := key.Less(k.Int(1 << keyBits))
		places := key.ConvertToFloat32().MulAdd(slack, whole).AsInt32s().Sub(whole.AsInt32s())
		bound.Set(bound.Get().Min(places.Merge(key.Masked(tiny.Not()).AsFloat32s().Mul(slack).AsInt32s(), tiny)))
	})
	k.Loop(count, func(i lanes.Scalar) {
		c := candidates.at(i.Times(candidateSize))
		c.setInt(gridAt, c.int(gridAt).Masked(bound.Get().GreaterEqual(c.int(keyAt))))
	})
}

// takeCandidate reads two words for each option: its block mode, with mayMix in the high half if
// that is allowed, and the second word of its record. A spare lane may name any option.
func takeCandidate(k *lanes.Kernel) {
	work, c, fields := declareWork(k), declareCandidates(k), k.Buffer("fields", lanes.Int32)
	option := bitField(c.int(keyAt), 0, keyBits).Min(k.IntParam("options").Plus(-1).Broadcast())
	mode, ranges := fields.Gather(option.Add(option)), fields.Plus(4).Gather(option.Add(option))
	work.setInt(choiceSlot, bitField(c.int(choiceAt), 0, 16))
	work.setInt(modesSlot, c.int(choiceAt).Or(mode).ShiftAllRightUnsigned(16))
	work.setInt(weightRangeSlot, bitField(ranges, 0, 8))
	work.setInt(endpointRangeSlot, ranges.ShiftAllRightUnsigned(24))
	work.setInt(optionSlots, mode.BitSelect(option.Add(k.Int(1)).ShiftAllLeft(16), k.Int(0xFFFF)))
	work.setInt(optionSlots+1, ranges)
}

// inexact is added to the error of a pinned block whose alpha has moved. It is above any other.
const inexact = 1e9

// keepBest works on the first count lanes. The others, and those that lose, write to the block spare.
func keepBest(k *lanes.Kernel) {
	work, scores, records := declareWork(k), k.OutBuffer("scores", lanes.Int32), k.OutBuffer("records", lanes.Byte)
	blocks, count, spare := k.Buffer("blocks", lanes.Int32).Load(), k.IntParam("count"), k.WordParam("spare")
	channels, planes, partitions := k.WordParam("channels"), k.WordParam("planes"), k.IntParam("partitions")
	pinned, words := k.WordParam("pinned"), k.IntParam("words")
	placesOf := func(blocks ints, words int) lanes.Ptr {
		work.setInt(scratchSlots, blocks.Mul(k.Int(4*words)))
		return work.from(scratchSlots).start
	}
	best := scores.LoadScattered(placesOf(blocks, scoreWords))
	fitted := work.float(errorSlots).Add(k.Float(inexact).Masked(work.int(missedSlot).And(pinned.Neg()).NotEqual(k.Int(0))))
	plain, choice := work.float(errorSlots+1), work.int(choiceSlot).Masked(above(planes.Add(partitions.Broadcast()), 2))
	rank := choice.BitSelect(work.int(optionSlots), k.Int(0xFFFF))
	wins := beats(fitted, rank, best[fittedAt].AsFloat32s(), best[rankAt]).AndNot(plain.Greater(best[limitAt].AsFloat32s()))
	wins = wins.And(k.LaneIndex().Less(count.Broadcast()))
	k.IfAny(wins, func() {
		winners := bestOfEachBlock(work.from(scratchSlots), blocks.Merge(spare, wins), spare, fitted, rank)
		best[fittedAt], best[plainAt], best[rankAt] = fitted.AsInt32s(), plain.AsInt32s(), rank
		scores.StoreScattered(placesOf(winners, scoreWords), best)

		// Alpha is the second channel that is fitted, but the fourth of a block.
		choice = k.Int(3).Merge(choice, is(planes, 2).And(is(channels, 2)))
		modes, places := bitField(work.int(finalModesSlot), 0, 16), placesOf(winners, recordWords)
		head := append([]ints{
			work.int(optionSlots).BitSelect(choice.ShiftAllLeft(16), k.Int(0xFFFF)), work.int(optionSlots + 1),
			modes.Or(partitions.Broadcast().ShiftAllLeft(16)).Or(planes.ShiftAllLeft(24)),
		}, joinValues(work, modes, partitions)...)
		records.StoreScattered(places, head[:4])
		records.Plus(16).StoreScattered(places, head[4:])
		k.Loop(words.Plus(3).ShiftRight(2), func(i lanes.Scalar) {
			records.Add(i.Times(16)).Plus(32).StoreScattered(places, kit.Build(4, work.at(i.Times(4)).from(weightByteSlots).int))
		})
	})
}

func beats(err floats, rank ints, other floats, otherRank ints) mask {
	return err.Less(other).Or(err.Equal(other).And(rank.Less(otherRank)))
}

// bestOfEachBlock returns blocks, but spare in the lanes that another lane with the same block beats.
func bestOfEachBlock(scratch slots, blocks, spare ints, err floats, rank ints) ints {
	k, winners := scratch.k, lanes.NewVar(blocks)
	if k.Lanes() == 1 {
		return blocks
	}
	// The lane's number settles a tie, which only equal candidates have. A choice has 12 bits, which leaves room for it.
	rank = rank.Add(rank.And(k.Int(0xFFFF)).Mul(k.Int(15))).Add(k.LaneIndex())
	for i, x := range []ints{blocks, err.AsInt32s(), rank} {
		scratch.setInt(i, x)
	}
	k.Loop(k.Scalar(k.Lanes()), func(lane lanes.Scalar) {
		other := func(i int) ints { return scratch.from(i).start.Add(lane.Times(4)).Broadcast() }
		winners.Set(spare.Merge(winners.Get(), other(0).Equal(blocks).And(beats(other(1).AsFloat32s(), other(2), err, rank))))
	})
	return winners.Get()
}

// joinValues returns the partitions' endpoint values, one after another.
func joinValues(work slots, modes ints, partitions lanes.Scalar) []ints {
	k := work.k
	all, at := kit.NewSums(valueWords, k.Int(0)), lanes.NewVar(k.Int(0))
	k.Loop(partitions, func(p lanes.Scalar) {
		bits := bitField(modes.ShiftRightUnsigned(p.Times(4).Broadcast()), 2, 2).Add(k.Int(1)).ShiftAllLeft(4)
		joined := kit.Bits(all.Get())
		for i := range 2 {
			word := work.at(p.Times(2)).int(valueSlots + i).And(kit.LowBits(bits.Sub(k.Int(32 * i)).Max(k.Int(0))))
			joined.PutAt(at.Get().Add(k.Int(32*i)), 32*i, 128+32*i, word)
		}
		all.Set(joined)
		at.Set(at.Get().Add(bits))
	})
	return all.Get()
}
