# frozen_string_literal: true

require 'google/protobuf'
require 'google/protobuf/descriptor_pb'

# Protobuf messages from a descriptor set.
module Messages
  def self.load_class(request)
    pool = Google::Protobuf::DescriptorPool.new
    set = Google::Protobuf::FileDescriptorSet.decode(File.binread(request['descriptorSetPath']))
    set.file.each { |file| pool.add_serialized_file(file.class.encode(file)) }
    root = pool.lookup(request['messageType'])
    # As generated code does. The library crashes on a nested message whose class is not yet made.
    types_in(root).each(&:msgclass)
    root.msgclass
  end

  # The descriptors of a message and of every message that it can hold.
  def self.types_in(type, found = [])
    return found if found.include?(type)

    found << type
    type.each { |field| types_in(field.subtype, found) if field.type == :message }
    found
  end
end
