package sheetfile

import (
	"encoding/json"

	"rollbot/parser"
)

type storedSheet struct {
	Kind   string        `json:"kind"`
	Name   string        `json:"name"`
	Values []storedValue `json:"values,omitempty"`
	Holds  []Sheet       `json:"holds,omitempty"`
}

type storedValue struct {
	Key   string `json:"k"`
	Sign  int    `json:"s,omitempty"`
	Value string `json:"v"`
}

// MarshalJSON leaves out the sheet's place, since the file may change.
func (s Sheet) MarshalJSON() ([]byte, error) {
	stored := storedSheet{Kind: s.Kind, Name: s.Name, Holds: s.Holds}
	for _, v := range s.Values {
		stored.Values = append(stored.Values, storedValue(v))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON gives a sheet with no place.
func (s *Sheet) UnmarshalJSON(data []byte) error {
	var stored storedSheet
	err := json.Unmarshal(data, &stored)
	if err != nil {
		return err
	}
	*s = Sheet{Kind: stored.Kind, Name: stored.Name, Holds: stored.Holds}
	for _, v := range stored.Values {
		s.Values = append(s.Values, parser.Assignment(v))
	}
	return nil
}
