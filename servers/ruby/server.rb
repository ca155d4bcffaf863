# frozen_string_literal: true

# A wirebench server in Ruby. docs/servers.md describes the requests that it answers.

require_relative 'audience'
require_relative 'formats'
require_relative 'parent'
require_relative 'replay'
require_relative 'sockets'

# Each public method answers the request of its name.
class Session
  PROTOCOL_VERSION = 1

  def initialize
    @sockets = Sockets.new
  end

  def describe(_request)
    libraries = Formats::LIBRARIES.keys.map do |format, library|
      { format:, library:, version: Gem::Specification.find_by_name(library).version.to_s }
    end
    { protocol: PROTOCOL_VERSION, version: RUBY_VERSION, libraries:,
      stages: Formats::STAGES.keys, compression: [], requests: ['replay'] }
  end

  def load(request)
    @codec = Formats.create(request)
    @frames = request.key?('framesPath') ? read_frames(request['framesPath']) : []
    @values = @frames.map(&@codec.decode)
    write_frames(request['outputPath'], @values.map(&@codec.encode)) if request.key?('outputPath')
    {}
  end

  def time(request)
    run, items = request['phase'] == 'encode' ? [@codec.encode, @values] : [@codec.decode, @frames]
    inputs = Array.new(request['count']) { |index| items[(request['start'] + index) % items.size] }
    began = clock(Process::CLOCK_MONOTONIC)
    inputs.each(&run)
    { elapsedNs: clock(Process::CLOCK_MONOTONIC) - began }
  end

  def serve(request)
    scenario, tick_ms = request.values_at('scenario', 'tickMs')
    audience = (@audience = Audience.new(text: @codec.text, tick_ms:)) if scenario == 'replay'
    { port: @sockets.listen(scenario == 'echo' ? nil : @codec, audience) }
  end

  def replay(request)
    Replay.new(request, @codec, @values, @audience).start
  end

  def usage(request)
    answer = { frames: @sockets.frames, binaryBytes: @sockets.binary_bytes,
               cpuNs: clock(Process::CLOCK_PROCESS_CPUTIME_ID) }
    return answer unless request['collect']

    GC.start
    rss, peak = memory_kib.map { |kib| Integer(kib) * 1024 }
    answer.merge(rssBytes: rss, peakRssBytes: peak)
  end

  private

  def clock(id)
    Process.clock_gettime(id, :nanosecond)
  end

  # Resident memory, now and at its peak. Without /proc, the present stands for the peak.
  def memory_kib
    return [`ps -o rss= -p #{Process.pid}`] * 2 unless File.exist?('/proc/self/status')

    File.read('/proc/self/status').scan(/(VmRSS|VmHWM):\s+(\d+)/).to_h.values_at('VmRSS', 'VmHWM')
  end

  def read_frames(path)
    encoding = @codec.text ? Encoding::UTF_8 : Encoding::BINARY
    File.open(path, 'rb') do |file|
      frames = []
      frames << file.read(file.read(4).unpack1('V')).force_encoding(encoding) until file.eof?
      frames
    end
  end

  def write_frames(path, frames)
    File.binwrite(path, frames.map { |frame| [frame.bytesize, frame].pack('Va*') }.join)
  end
end

EM.epoll
EM.run { EM.attach($stdin, Parent, Session.new) }
