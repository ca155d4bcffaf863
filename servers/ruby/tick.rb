# frozen_string_literal: true

# Holds a connection's writes for a time, and sends them in one.
module Tick
  def self.hold_writes(socket, tick_ms)
    # region tick
    # In each socket's onopen:
    held = []
    write = socket.method(:send_data)
    flush = -> { write.call(held.slice!(0..).join) if held.any? }
    socket.define_singleton_method(:send_data) do |frame|
      EM.add_timer(tick_ms / 1000.0, flush) if held.empty?
      held << frame
      flush.call if frame.getbyte(0) == 0x88 # A close frame
    end
    # endregion
  end
end
