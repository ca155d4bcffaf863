-module(wb_replay).
-moduledoc "Sends a schedule's entries to the connections' processes, each at its time.".

-export([run/3]).

-define(EVERY_CONNECTION, 16#ffffffff).

-spec run(binary(), [pid()], Dry :: boolean()) -> ok.
run(Schedule, Connections, Dry) ->
    Targets = if Dry -> none; true -> list_to_tuple(Connections) end,
    entries(Schedule, erlang:monotonic_time(millisecond), Targets),
    %% A process answers after all that it was sent. A dry run pays for this too.
    lists:foreach(fun(Pid) -> catch sys:get_state(Pid, infinity) end, Connections).

-spec entries(binary(), BeganMs :: integer(), tuple() | none) -> ok.
entries(<<>>, _, _) ->
    ok;
entries(<<DueMs:32/little, To:32/little, First:32/little, Count:32/little, Rest/binary>>, BeganMs, Targets) ->
    timer:sleep(max(0, BeganMs + DueMs - erlang:monotonic_time(millisecond))),
    send(Targets, To, First, Count),
    entries(Rest, BeganMs, Targets).

%% As in Phoenix, a broadcast is encoded by its sender, and all else by the connection's process.
-spec send(tuple() | none, non_neg_integer(), non_neg_integer(), pos_integer()) -> ok.
send(none, _, _, _) ->
    ok;
send(Targets, ?EVERY_CONNECTION, First, Count) ->
    Frame = wb_loaded:frame(First, Count),
    lists:foreach(fun(Pid) -> Pid ! {push, Frame} end, tuple_to_list(Targets));
send(Targets, To, First, Count) ->
    element(To + 1, Targets) ! {encode, First, Count},
    ok.
