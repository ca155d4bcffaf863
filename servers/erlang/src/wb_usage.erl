-module(wb_usage).
-moduledoc "What has arrived, and what the emulator's process has spent.".

-export([start/0, count/1, read/1]).

-define(FRAMES, 1).
-define(BINARY_BYTES, 2).

-spec start() -> ok.
start() ->
    persistent_term:put(?MODULE, counters:new(2, [write_concurrency])).

-spec count({text | binary, binary()}) -> ok.
count({Kind, Data}) ->
    Counters = persistent_term:get(?MODULE),
    counters:add(Counters, ?FRAMES, 1),
    case Kind of
        binary -> counters:add(Counters, ?BINARY_BYTES, byte_size(Data));
        text -> ok
    end.

-spec read(Collect :: boolean()) -> #{atom() => integer()}.
read(false) ->
    Counters = persistent_term:get(?MODULE),
    #{
        frames => counters:get(Counters, ?FRAMES),
        binaryBytes => counters:get(Counters, ?BINARY_BYTES),
        cpuNs => cpu_ns(os:type())
    };
read(true) ->
    Usage = read(false),
    lists:foreach(fun erlang:garbage_collect/1, processes()),
    {Now, Peak} = memory_kib(os:type()),
    Usage#{rssBytes => Now * 1024, peakRssBytes => Peak * 1024}.

%% statistics(runtime) would leave out the kernel's share, which is most of what a write costs.
-spec cpu_ns({atom(), atom()}) -> integer().
cpu_ns({unix, linux}) ->
    {ok, Threads} = file:list_dir("/proc/self/task"),
    lists:sum([number("^(\\d+)", proc(["task/", Thread, "/schedstat"])) || Thread <- Threads]);
cpu_ns(_) ->
    [Minutes, Seconds] = string:split(ps("cputime"), ":"),
    round((list_to_integer(Minutes) * 60 + list_to_float(Seconds)) * 1.0e9).

%% Resident memory, now and at its peak. macOS tells no peak.
-spec memory_kib({atom(), atom()}) -> {integer(), integer()}.
memory_kib({unix, linux}) ->
    Status = proc("status"),
    {number("VmRSS:\\s+(\\d+)", Status), number("VmHWM:\\s+(\\d+)", Status)};
memory_kib(_) ->
    Now = list_to_integer(ps("rss")),
    {Now, Now}.

-spec proc(iolist()) -> binary().
proc(Name) ->
    {ok, Text} = file:read_file(["/proc/self/", Name], [raw]),
    Text.

-spec number(string(), binary()) -> integer().
number(Pattern, Text) ->
    {match, [Digits]} = re:run(Text, Pattern, [{capture, all_but_first, binary}]),
    binary_to_integer(Digits).

-spec ps(string()) -> string().
ps(Column) ->
    string:trim(os:cmd(["ps -o ", Column, "= -p ", os:getpid()])).
