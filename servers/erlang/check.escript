#!/usr/bin/env escript
%% Fails where this Erlang cannot run the server, and names every library that is missing.
%% A build depends on what it prints.

-spec main([string()]) -> ok.
main(_) ->
    Release = list_to_integer(erlang:system_info(otp_release)),
    Release >= 27 orelse fail(io_lib:format("this is Erlang/OTP ~b", [Release])),
    Missing = [atom_to_list(App) || App <- [cowboy, cowlib, ranch], version(App) =:= missing],
    Missing =:= [] orelse fail(["ERL_LIBS lacks these libraries: ", lists:join(", ", Missing)]),
    io:format("~0p~n", [{erlang:system_info(version), gpb, version(gpb)}]).

-spec version(atom()) -> string() | missing.
version(App) ->
    _ = application:load(App),
    case application:get_key(App, vsn) of
        {ok, Version} -> Version;
        undefined -> missing
    end.

-spec fail(iodata()) -> no_return().
fail(Reason) ->
    io:format(standard_error, "~s~n", [Reason]),
    halt(1).
