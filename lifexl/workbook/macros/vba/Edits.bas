Attribute VB_Name = "Edits"
' The changes to the cells other than a step. Each begins from the board that ReadBoard has read.
Option Explicit
Option Private Module

Private mLastRow As Long, mLastColumn As Long ' The cell of the board that was last clicked.

' Brings that share of the cells to life at random, and starts again at generation 0.
Public Sub FillAtRandom(ByVal share As Double)
    Dim digits() As String, r As Long, c As Long

    Randomize
    ReDim digits(0 To RowCount - 1)
    For r = 0 To RowCount - 1
        For c = 1 To ColumnCount
            digits(r) = digits(r) & IIf(Rnd < share, "1", "0")
        Next c
    Next r
    Restart Join(digits, "/")
End Sub

Public Sub ReturnToStart()
    If LiveAtStart = "" Then Refuse "The starting board is lost. Type 0 as the generation, to start from here."
    Restart Painted(Replace(DyingAs(LiveNow, "0"), "1", "0"), LiveAtStart, 0, 0)
End Sub

' Flips those of the cells that are on the board. One that is selected twice is flipped once.
Public Sub ToggleCells(ByVal chosen As Object)
    Dim result As String, part As Object, i As Long, r As Long, above As Long, before As Long, flipped As String

    result = LiveNow
    For i = 1 To chosen.Areas.Count
        Set part = Application.Intersect(chosen.Areas(i), BoardCells)
        If Not part Is Nothing Then
            above = part.Row - BoardCells.Row
            before = part.Column - BoardCells.Column
            For r = above To above + part.Rows.Count - 1
                flipped = DyingAs(Mid$(LiveNow, PlaceAfter(r, before), part.Columns.Count), "1")
                flipped = Replace(Replace(Replace(flipped, "1", "x"), "0", "1"), "x", "0")
                result = Overwritten(result, PlaceAfter(r, before), flipped)
            Next r
        End If
    Next i
    If result = LiveNow Then Refuse "Select some cells of the board first."
    Redraw result
End Sub

' Picking a pattern moves the selection to its list, so the place for it is noted beforehand.
Public Sub NoteSelection(ByVal target As Object, ByVal chosen As Object)
    If Not IsOnBoardOf(target, chosen) Then Exit Sub
    mLastRow = chosen.Row - CellsOrNothing(target, "LifeBoard").Row + 1
    mLastColumn = chosen.Column - CellsOrNothing(target, "LifeBoard").Column + 1
End Sub

Public Function IsOnBoardOf(ByVal target As Object, ByVal chosen As Object) As Boolean
    On Error GoTo NoBoard
    IsOnBoardOf = Not (Application.Intersect(chosen.Cells(1, 1), CellsOrNothing(target, "LifeBoard")) Is Nothing)
NoBoard:
End Function

' Puts a pattern's top left corner at the last cell clicked, or as near as it fits. With no click, it goes in the middle.
Public Sub PlacePattern(ByVal title As String)
    Dim picture As String, pictures As Variant
    Dim spareRows As Long, spareColumns As Long, above As Long, before As Long

    picture = PictureOf(title)
    If picture = "" Then Refuse """" & Left$(title, 40) & """ is not a pattern. Pick one from the list."
    pictures = Split(picture, "/")
    spareRows = RowCount - (UBound(pictures) + 1)
    spareColumns = ColumnCount - Len(pictures(0))
    If spareRows < 0 Or spareColumns < 0 Then
        Refuse title & " needs a board of " & Len(pictures(0)) & " columns and " & (UBound(pictures) + 1) & " rows."
    End If
    above = spareRows \ 2
    before = spareColumns \ 2
    If mLastRow > 0 Then
        above = IIf(mLastRow > spareRows, spareRows, mLastRow - 1)
        before = IIf(mLastColumn > spareColumns, spareColumns, mLastColumn - 1)
    End If
    Redraw Painted(LiveNow, picture, above, before)
End Sub

' Returns a board with a pattern laid over it, the given numbers of rows down and columns across.
Private Function Painted(ByVal live As String, ByVal picture As String, ByVal above As Long, _
                         ByVal before As Long) As String
    Dim digits As Variant, shown As String

    For Each digits In Split(picture, "/")
        shown = ""
        If above < RowCount Then shown = Left$(digits, ColumnCount - before)
        If Replace(Mid$(digits, Len(shown) + 1), "0", "") <> "" Then
            Refuse "The board has become too small for its start. Put its rows and columns back."
        End If
        If shown <> "" Then live = Overwritten(live, PlaceAfter(above, before), shown)
        above = above + 1
    Next digits
    Painted = live
End Function

Private Function Overwritten(ByVal live As String, ByVal place As Long, ByVal digits As String) As String
    Overwritten = Left$(live, place - 1) & digits & Mid$(live, place + Len(digits))
End Function

' Returns a cell's position in a board's text, given its row and its column counted from 0.
Private Function PlaceAfter(ByVal above As Long, ByVal before As Long) As Long
    PlaceAfter = above * (ColumnCount + 1) + before + 1
End Function

Private Sub Redraw(ByVal live As String)
    WriteBoard live, AgesFor(live, 0), GenerationNow, LiveAtStart
End Sub

Private Sub Restart(ByVal live As String)
    WriteBoard live, NoAges(), "0", live
End Sub
