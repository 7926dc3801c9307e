Attribute VB_Name = "Edits"
' The changes to the cells other than a step. Each begins from the board that Board.ReadFrom has read.
Option Explicit
Option Private Module

Private mLastRow As Long, mLastColumn As Long ' The cell of the board that was last clicked.

' So much of the board comes alive, at generation 0.
Public Sub FillAtRandom(ByVal share As Double)
    Dim grid As Variant, r As Long, c As Long

    Randomize
    grid = Board.DeadGrid()
    For r = 1 To Board.RowCount
        For c = 1 To Board.ColumnCount
            If Rnd < share Then grid(r, c) = 1
        Next c
    Next r
    Restart grid
End Sub

Public Sub ReturnToStart()
    Dim grid As Variant

    If Board.Start = "" Or Board.Start Like "*[!./O]*" Then
        Commands.Refuse "The starting board is lost. Type 0 as the generation, to start from here."
    End If
    grid = Board.DeadGrid()
    Paint grid, Board.Start, 1, 1
    Restart grid
End Sub

' Flips those of the cells that are on the board. One that is selected twice is flipped once.
Public Sub Toggle(ByVal chosen As Object)
    Dim grid As Variant, part As Object, i As Long, r As Long, c As Long, above As Long, before As Long
    Dim isOnBoard As Boolean

    grid = CopyOfLive()
    For i = 1 To chosen.Areas.Count
        Set part = Application.Intersect(chosen.Areas(i), Board.Area)
        If Not part Is Nothing Then
            isOnBoard = True
            above = part.Row - Board.Area.Row
            before = part.Column - Board.Area.Column
            For r = above + 1 To above + part.Rows.Count
                For c = before + 1 To before + part.Columns.Count
                    grid(r, c) = 1 - Board.Live(r, c)
                Next c
            Next r
        End If
    Next i
    If Not isOnBoard Then Commands.Refuse "Select some cells of the board first."
    Redraw grid
End Sub

' Picking a pattern moves the selection to its list, so the place for it is noted beforehand.
Public Sub NoteSelection(ByVal target As Object, ByVal chosen As Object)
    If Not IsOnBoardOf(target, chosen) Then Exit Sub
    mLastRow = chosen.Row - Panel.CellsNamed(target, "LifeBoard").Row + 1
    mLastColumn = chosen.Column - Panel.CellsNamed(target, "LifeBoard").Column + 1
End Sub

Public Function IsOnBoardOf(ByVal target As Object, ByVal chosen As Object) As Boolean
    On Error GoTo NoBoard
    IsOnBoardOf = Not (Application.Intersect(chosen.Cells(1, 1), Panel.CellsNamed(target, "LifeBoard")) Is Nothing)
NoBoard:
End Function

' Its top left corner goes at the last cell clicked, or as near as it fits. With no such cell it goes in the middle.
Public Sub PlacePattern(ByVal title As String)
    Dim picture As String, pictures As Variant, grid As Variant
    Dim spareRows As Long, spareColumns As Long, above As Long, before As Long

    picture = Patterns.PictureOf(title)
    If picture = "" Then Commands.Refuse """" & Left$(title, 40) & """ is not a pattern. Pick one from the list."
    pictures = Split(picture, "/")
    spareRows = Board.RowCount - (UBound(pictures) + 1)
    spareColumns = Board.ColumnCount - Len(pictures(0))
    If spareRows < 0 Or spareColumns < 0 Then
        Commands.Refuse title & " needs a board of " & Len(pictures(0)) & " columns and " & (UBound(pictures) + 1) & " rows."
    End If
    above = spareRows \ 2
    before = spareColumns \ 2
    If mLastRow > 0 Then
        above = IIf(mLastRow > spareRows, spareRows, mLastRow - 1)
        before = IIf(mLastColumn > spareColumns, spareColumns, mLastColumn - 1)
    End If
    grid = CopyOfLive()
    Paint grid, picture, above + 1, before + 1
    Redraw grid
End Sub

' A picture has O for a live cell, a dot for a dead one, and / between its rows.
Private Sub Paint(ByRef grid As Variant, ByVal picture As String, ByVal firstRow As Long, ByVal firstColumn As Long)
    Dim marks As Variant, r As Long, c As Long, mark As String

    r = firstRow
    For Each marks In Split(picture, "/")
        For c = firstColumn To firstColumn + Len(marks) - 1
            mark = Mid$(marks, c - firstColumn + 1, 1)
            If r <= Board.RowCount And c <= Board.ColumnCount Then
                grid(r, c) = InStr(".O", mark) - 1
            ElseIf mark = "O" Then
                Commands.Refuse "The board has become too small for its start. Put its rows and columns back."
            End If
        Next c
        r = r + 1
    Next marks
End Sub

Private Function CopyOfLive() As Variant
    Dim grid As Variant, r As Long, c As Long

    grid = Board.DeadGrid() ' In LibreOffice, "grid = Board.Live" would not make a copy.
    For r = 1 To Board.RowCount
        For c = 1 To Board.ColumnCount
            grid(r, c) = Board.Live(r, c)
        Next c
    Next r
    CopyOfLive = grid
End Function

Private Sub Redraw(ByRef grid As Variant)
    Board.WriteBack grid, Board.AgesOf(grid, 0), Board.Generation, Board.Start
End Sub

Private Sub Restart(ByRef grid As Variant)
    Dim newAges As Variant

    If Not IsEmpty(Board.Ages) Then newAges = Board.DeadGrid()
    Board.WriteBack grid, newAges, "0", ""
End Sub
