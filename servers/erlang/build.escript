#!/usr/bin/env escript
%% Compiles the server into DIR and, with gpb, the module `schema` for DIR/schema.proto.
%% Where gpb refuses that file its reason goes to DIR/schema.error, so that JSON can still be measured.
%%
%%     build.escript DIR

-spec main([string()]) -> ok.
main([Dir]) ->
    [{ok, _} = compile:file(File, [report, {outdir, Dir}]) || File <- filelib:wildcard("src/*.erl")],
    case code:ensure_loaded(gpb_compile) of
        {module, Gpb} -> compile_messages(Gpb, Dir);
        {error, _} -> ok
    end.

-spec compile_messages(module(), string()) -> ok.
compile_messages(Gpb, Dir) ->
    Options = [{i, Dir}, use_packages, strings_as_binaries, binary, return_errors],
    case Gpb:file("schema.proto", Options) of
        {ok, schema, Beam} -> ok = file:write_file(filename:join(Dir, "schema.beam"), Beam);
        Error ->
            Reason = unicode:characters_to_binary(Gpb:format_error(Error)),
            ok = file:write_file(filename:join(Dir, "schema.error"), Reason)
    end.
