package config

import "testing"

func TestTheWebServerIsOnLoopbackUnlessToldOtherwise(t *testing.T) {
	for text, want := range map[string]string{
		"8080": "127.0.0.1:8080", ":8080": "127.0.0.1:8080", "0.0.0.0:80": "0.0.0.0:80", "[::1]:80": "[::1]:80",
		"localhost": "", "65536": "", "http://localhost:80": "",
	} {
		if got, err := ParseListen(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestLinksNeedABase(t *testing.T) {
	for text, want := range map[string]string{
		"https://example.net/bot/": "https://example.net/bot", "example.net": "", "https://example.net/?a": "",
	} {
		if got, err := parseBaseURL(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q and %v, want %q", text, got, err, want)
		}
	}
}
