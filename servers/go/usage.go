package main

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"
)

var memoryLine = regexp.MustCompile(`(VmRSS|VmHWM):\s+(\d+)`)

func (s *session) usage(collect bool) (object, error) {
	var used syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	answer := object{
		"frames":      s.seen.frames.Load(),
		"binaryBytes": s.seen.binaryBytes.Load(),
		"cpuNs":       used.Utime.Nano() + used.Stime.Nano(),
	}
	if collect {
		// A sync.Pool lets go of its compressors only in the second collection.
		runtime.GC()
		debug.FreeOSMemory()
		now, peak := memoryBytes(int64(used.Maxrss))
		if len(s.replaying.connections()) > 0 {
			now += garbageAllowance()
		}
		answer["rssBytes"], answer["peakRssBytes"] = now, max(now, peak)
	}
	return answer, err
}

// By default Go lets garbage grow to the size of the live heap, so a server that keeps sending has
// that much more resident than just after a collection. With takeover that is most of its memory:
// a compressor counts as 1.2 MB of heap, though it touches a sixth of that.
func garbageAllowance() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Resident memory, now and at its peak. macOS has no /proc, and tells only the peak.
func memoryBytes(maxRSS int64) (now, peak int64) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return maxRSS, maxRSS
	}
	kib := map[string]int64{}
	for _, line := range memoryLine.FindAllStringSubmatch(string(status), -1) {
		kib[line[1]], _ = strconv.ParseInt(line[2], 10, 64)
	}
	return kib["VmRSS"] << 10, kib["VmHWM"] << 10
}
