package storage

// FailWith has fault decide, before each read, write and commit, whether it fails.
func (db *DB) FailWith(fault func() error) {
	db.fault = fault
}
