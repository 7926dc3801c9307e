Attribute VB_Name = "Animation"
' Start and Stop. A loop draws the frames, and between them lets Excel see to your clicks and keys.
Option Explicit
Option Private Module

Private Const ESC_PRESSED As Long = 18
Private Const CELL_IN_EDIT As Long = 50290, EXCEL_REFUSED As Long = 1004

Private mIsWanted As Boolean
Private mLastSeen As Double

' Excel can end a macro without a word. So the loop counts as running only if it has just been seen.
Public Function IsRunning() As Boolean
    IsRunning = mIsWanted And Abs(Host.Clock() - mLastSeen) < 3
End Function

' This is also what Esc runs.
Public Sub Halt()
    If mIsWanted Then Host.BindKey "{ESC}", ""
    mIsWanted = False
End Sub

Public Sub Animate(ByVal target As Object)
    Dim due As Double, seconds As Double

    If Rules.HasDiedOut() Then
        Commands.Refuse "The board is empty. Double-click some cells, place a pattern or press Random, and start again."
    End If
    due = Host.Clock()
    seconds = 1 / Panel.ChosenSpeed()
    Rules.Advance ' Whatever is wrong with the first frame is reported.
    mIsWanted = True
    Host.BindKey "{ESC}", "Animation.Halt"
    Do
        due = due + seconds
        If Abs(Host.Clock() - due) > seconds + 0.25 Then due = Host.Clock() ' It is far behind, or midnight has passed.
        WaitUntil due, seconds
        If Not mIsWanted Then Exit Do
        DrawFrame target, seconds
    Loop
End Sub

' Each frame reads the sheet afresh, and so takes in your edits. While you are typing, Excel refuses it.
Private Sub DrawFrame(ByVal target As Object, ByRef seconds As Double)
    On Error GoTo Failed
    Application.EnableCancelKey = xlDisabled ' Esc must not leave a frame half written.
    Board.ReadFrom target
    seconds = 1 / Panel.ChosenSpeed()
    If Not Rules.HasDiedOut() Then Rules.Advance
    If Rules.HasDiedOut() Then
        Halt
        Commands.Mention "stopped, as the board has died out"
    End If
    Exit Sub
Failed:
    If Err.Number <> CELL_IN_EDIT And Err.Number <> EXCEL_REFUSED Then Err.Raise Err.Number, , Err.Description
End Sub

Private Sub WaitUntil(ByVal due As Double, ByVal seconds As Double)
    On Error GoTo Interrupted
    Do
        mLastSeen = Host.Clock()
        Host.Idle
    Loop While mIsWanted And Host.Clock() < due And due - Host.Clock() < seconds + 1
    Exit Sub
Interrupted:
    If Err.Number = ESC_PRESSED Then Halt
End Sub
