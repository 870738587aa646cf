:- module(start,
          [ start/2,
            serve/1
          ]).

/** <module> Loads the engine, or says why this SWI-Prolog cannot

It uses no library, since any may be missing.
*/

:- thread_local
    starting/0,
    problem/1.

:- multifile
    user:message_hook/3.

%!  start(+StackLimit:text, -Problem:string) is det.
%
%   Problem is empty if there is none.

start(_, "it was built without large integers") :-
    current_prolog_flag(bounded, true),
    !.
start(StackLimit, Problem) :-
    atom_number(StackLimit, Bytes),
    set_prolog_flag(stack_limit, Bytes),
    module_property(start, file(Here)),
    absolute_file_name(bridge, Bridge, [relative_to(Here)]),
    setup_call_cleanup(assertz(starting),
                       catch(use_module(Bridge, []), Error, print_message(error, Error)),
                       retractall(starting)),
    (   problem(Problem)
    ->  true
    ;   Problem = ""
    ).

user:message_hook(error(Formal, _), error, _) :-
    starting,
    (   Formal = existence_error(source_sink, Missing)
    ->  format(string(Problem), "it lacks ~q", [Missing])
    ;   format(string(Problem), "~q", [Formal])
    ),
    assertz(problem(Problem)).

%!  serve(+StackLimit:text) is det.
%
%   In a process of its own: reply in one line to each line on standard input. The
%   reply to the first is the problem in starting, if any.

serve(StackLimit) :-
    set_stream(user_input, encoding(utf8)),
    set_stream(user_output, encoding(utf8)),
    prompt(_, ''),
    start(StackLimit, Problem),
    read_string(user_input, "\n", "", _, _),
    say(Problem),
    repeat,
    read_string(user_input, "\n", "\r", End, Request),
    (   End == -1
    ->  !
    ;   with_output_to(string(_), bridge:reply(Request, Json)),
        say(Json),
        fail
    ).

say(Text) :-
    format("~w~n", [Text]),
    flush_output.
