# frozen_string_literal: true

require 'eventmachine'

# Sends the loaded messages to the open connections, each at its time.
class Replay
  include EM::Deferrable

  EVERY_CONNECTION = 0xffff_ffff
  HEARTBEAT_MS = 1000

  def initialize(request, codec, values, audience)
    # Four numbers for each entry. An array for each would grow the heap that is measured.
    @schedule = File.binread(request['schedulePath']).unpack('V*')
    @dry = request['dry']
    @codec = codec
    @values = values
    @audience = audience
  end

  # It goes on in the event loop, and succeeds after its last entry.
  def start
    @began_ms = @heartbeat_ms = now_ms
    wait
    self
  end

  private

  def now_ms
    Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
  end

  # Even when it is late, so that writes, uploads and ticks get their turn.
  def wait
    return succeed if @schedule.empty?

    due_ms = @schedule.first
    # EventMachine would round down to a whole millisecond, and wake too soon.
    wait_ms = [(@began_ms + due_ms - now_ms).ceil, 0].max
    EM.add_timer(wait_ms / 1000.0) { send_due(due_ms) }
  end

  def send_due(due_ms)
    send_entry(*@schedule.shift(4)) while @schedule.first == due_ms
    wait
  rescue StandardError => e
    set_deferred_failure(e)
  end

  def send_entry(_due_ms, connection, first, count)
    beat
    return if @dry

    data = encode(first, count)
    connection == EVERY_CONNECTION ? @audience.broadcast(data) : @audience.send_to(connection, data)
  end

  def encode(first, count)
    return @codec.encode.call(@values[first % @values.size]) if count == 1

    Array.new(count) { |index| encode(first + index, 1) }.join("\n")
  end

  def beat
    return if now_ms - @heartbeat_ms < HEARTBEAT_MS

    @heartbeat_ms = now_ms
    Parent.tell(type: 'heartbeat')
  end
end
