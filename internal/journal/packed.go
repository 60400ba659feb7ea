package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// packFrom is how many draws an entry needs for them to be packed.
const packFrom = 16

// packedDraws holds many draws in a few bytes each.
type packedDraws struct {
	// Kinds are the draws without their faces. In one from a seed, Number is
	// less the draw's place in the entry, so that a run of them is one kind.
	Kinds []Draw `json:"kinds"`
	// Runs are pairs of varints: a kind, and how many draws in a row are of it.
	Runs []byte `json:"runs"`
	// Faces has a varint for each draw.
	Faces []byte `json:"faces"`
}

func kindOf(draws []Draw, place int) Draw {
	kind := draws[place]
	kind.Face = 0
	if kind.Seed != 0 {
		kind.Number -= uint64(place)
	}
	return kind
}

func pack(draws []Draw) *packedDraws {
	packed, kinds := &packedDraws{}, map[Draw]int{}
	for start, end := 0, 0; start < len(draws); start = end {
		kind := kindOf(draws, start)
		for ; end < len(draws) && kindOf(draws, end) == kind; end++ {
			packed.Faces = binary.AppendUvarint(packed.Faces, uint64(draws[end].Face))
		}
		if _, known := kinds[kind]; !known {
			kinds[kind], packed.Kinds = len(packed.Kinds), append(packed.Kinds, kind)
		}
		packed.Runs = binary.AppendUvarint(binary.AppendUvarint(packed.Runs, uint64(kinds[kind])), uint64(end-start))
	}
	return packed
}

var errBadPacking = errors.New("its dice are not as they were packed")

func (p *packedDraws) unpack() ([]Draw, error) {
	draws := make([]Draw, 0, len(p.Faces))
	runs, faces := bytes.NewReader(p.Runs), bytes.NewReader(p.Faces)
	for runs.Len() > 0 {
		kind, kindErr := binary.ReadUvarint(runs)
		count, countErr := binary.ReadUvarint(runs)
		if kindErr != nil || countErr != nil || kind >= uint64(len(p.Kinds)) {
			return nil, errBadPacking
		}
		for range count {
			face, err := binary.ReadUvarint(faces)
			if err != nil {
				return nil, errBadPacking
			}
			draw := p.Kinds[kind]
			draw.Face = int(face)
			if draw.Seed != 0 {
				draw.Number += uint64(len(draws))
			}
			draws = append(draws, draw)
		}
	}
	return draws, nil
}
