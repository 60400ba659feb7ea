package cache

import "testing"

func TestItKeepsWhatIsUsedAndStaysBounded(t *testing.T) {
	c := New[int, int](100)
	for key := range 1000 {
		c.Put(key, key, 10)
		if value, ok := c.Get(0); !ok || value != 0 {
			t.Fatalf("after %d others, the key in use is gone", key)
		}
	}
	if held := len(c.newer) + len(c.older); held > 22 {
		t.Errorf("it holds %d values", held)
	}
	c.Take(0)
	if _, ok := c.Get(0); ok {
		t.Error("a value that was taken is still there")
	}
}
