package chat

// Secret is a password. It hides itself when printed or logged.
type Secret string

// MarshalText implements encoding.TextMarshaler.
func (s Secret) MarshalText() ([]byte, error) {
	return []byte(s.String()), nil
}

func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return "(secret)"
}
