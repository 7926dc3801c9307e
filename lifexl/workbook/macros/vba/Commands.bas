Attribute VB_Name = "Commands"
' Every button, key and click ends up in Obey, which turns whatever goes wrong into a plain message.
Option Explicit
Option Private Module

Private Const REFUSED As Long = 1000

Private mHasStatusBar As Boolean

' The detail is the cells to toggle, or the name of the pattern to place.
Public Sub Obey(ByVal verb As String, Optional ByVal detail As Variant)
    Dim wasRunning As Boolean

    On Error GoTo Failed
    HoldInput
    RestoreKeys
    GiveBackStatusBar
    wasRunning = IsAnimating()
    If verb = "run" Or verb = "step" Or verb = "back" Or verb = "reset" Then StopAnimation
    If verb = "run" And wasRunning Then Exit Sub

    ReadBoard SheetInPlay()
    RememberBoard
    Select Case verb
        Case "step"
            StepBoard
        Case "run"
            StartAnimation
            Exit Sub ' The next command remembers where the run ended.
        Case "back"
            GoBack
        Case "reset"
            ReturnToStart
        Case "random"
            FillAtRandom 1 / 3
        Case "clear"
            FillAtRandom 0
        Case "toggle"
            ToggleCells detail
        Case "place"
            PlacePattern detail
    End Select
    RememberBoard
    Exit Sub
Failed:
    ShowProblem Err.Number, Err.Description
End Sub

' Ends the command, with a message that says why.
Public Sub Refuse(ByVal reason As String)
    Err.Raise REFUSED, "Life", reason
End Sub

' Shows a message that needs no answer.
Public Sub Mention(ByVal news As String)
    Application.StatusBar = "Life: " & news
    mHasStatusBar = True
End Sub

Public Sub GiveBackStatusBar()
    If mHasStatusBar Then Application.StatusBar = False
    mHasStatusBar = False
End Sub

Public Function HasBoard(ByVal target As Object) As Boolean
    HasBoard = (StoreNameOf(target) <> "")
End Function

' Returns the sheet in front if it has a board, or else the first sheet that has one.
Private Function SheetInPlay() As Object
    Dim candidate As Object

    Set SheetInPlay = Book().ActiveSheet
    If HasBoard(Book().ActiveSheet) Then Exit Function
    For Each candidate In Book().Worksheets
        Set SheetInPlay = candidate
        If HasBoard(candidate) Then Exit Function
    Next candidate
    Refuse "This workbook has no board any more. Give it one with: lifexl format"
End Function

Public Sub ShowProblem(ByVal number As Long, ByVal reason As String)
    On Error Resume Next
    Application.EnableCancelKey = xlDisabled
    StopAnimation
    If number = ESC_PRESSED Then Exit Sub
    If number <> REFUSED Then reason = "Life had to stop: " & reason
    MsgBox reason, vbExclamation, "Life"
End Sub
