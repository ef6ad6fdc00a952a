command-pingpong = Takes you to a ping-pong hall of your own, or back.
    .words = pingpong
command-serve = Swings your bat, in a ping-pong hall.
    .words = serve

stroke =
    { $system ->
        [ping] { $strokes }: ping!
       *[pong] { $strokes }: pong!
    }
nowhere = You are nowhere at all.
no-bat = You have no bat.
toss = You toss the ball up.
swing = Your bat swings, and the rally starts again.
